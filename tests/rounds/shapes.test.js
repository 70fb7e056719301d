// What cannot take turns gets a round of another shape.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Paced } from "../support/paced.js";
import { sourceDir } from "../support/project.js";

const verdicts = ({ rows }) =>
  Object.fromEntries(rows.map((row) => [/::(\w+(\/\d)?)/.exec(row.id)[1], row.verdict]));

test("benchmarks that hold a lock run one after the other, whether they wait for it or not", () => {
  for (const name of ["locks/0", "locks/1"])
    assert.deepEqual(verdicts(new Paced(1.1).ab(1, name, "--fail-if=5%")), { [name]: "regressed" });
});

test("a slow set-up is no lock, and a lock is not blamed on the benchmark before it", () => {
  const project = new Paced(1);
  project.write("unloaded", "");
  const { stderr } = project.ab(0, "waits_", "-v");
  assert.deepEqual(stderr.match(/waits_\w+(?=.*so its sides run)/g), ["waits_for_lock"]);
});

test("a benchmark that fails only in company has not failed", () => {
  assert.deepEqual(verdicts(new Paced(1).ab(0, "company_", "--fail-if=5%")), {
    company_spoils: "unchanged",
    company_fails: "unchanged",
  });
});

test("a crash loses only its own benchmark", () => {
  assert.deepEqual(verdicts(new Paced(1.01).ab(4, "crash", "--fail-if=5%")), {
    crash_before: "unchanged",
    crash: "inconclusive",
    crash_after: "unchanged",
  });
});

test("benchmarks share their processes, unless isolation forbids it", () => {
  const processes = (config) => {
    const project = new Paced(1);
    project.write("benched.toml", config);
    project.ab(0, "logged");
    return new Set(project.passes.map((pass) => pass.process)).size;
  };
  assert.ok(
    processes('[[executables]]\nmatch = "bench"\nisolation = "benchmark"') > 1.5 * processes(""),
  );
});

test("a sanitized program is measured without the preloaded library", () => {
  const project = new Paced(1.1);
  project.shell(
    `c++ -std=c++20 -fsanitize=address ${sourceDir}/tests/fixtures/paced.cpp -lbenchmark -o old/bench
    cp old/bench new`,
  );
  const { rows } = project.ab(1, "kind_counters", "--fail-if=5%");
  assert.ok(Math.abs(rows[0].ratio - 1.1) < 1e-6);
});

test("a script around the program is measured too", () => {
  const project = new Paced(1.1);
  project.shell(`for side in old new; do mkdir -p real; mv $side real; mkdir $side
    printf '#!/bin/sh\\nexec env -i %s "$@"\\n' $PWD/real/$side/bench >$side/bench
    chmod +x $side/bench; done`);
  const words = ["old/bench", "new/bench", "--benchmark=*counters*", "--no-count"];
  assert.ok(Math.abs(project.ask("ab", ...words).rows[0].ratio - 1.1) < 1e-6);
});

test("copies leave out debug information", () => {
  const project = new Paced(1);
  project.write(
    "size.cpp",
    `#include <benchmark/benchmark.h>
    #include <sys/stat.h>
    void size(benchmark::State& state) {
      for (auto _ : state) state.SetIterationTime(1e-6);
      struct stat own;
      stat("/proc/self/exe", &own);
      state.counters["bytes"] = own.st_blocks * 512;
    }
    BENCHMARK(size)->UseManualTime();`,
  );
  project.shell(`c++ size.cpp -lbenchmark_main -lbenchmark -o plain; head -c 20M /dev/urandom >large
    objcopy --add-section .debug_macro=large plain old/bench; cp old/bench new`);
  assert.ok(project.ab(0, "size", "--metric=bytes").rows[0].base < 1e6);
});
