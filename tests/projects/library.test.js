// Google Benchmark as projects link it, from 1.6 to its newest main.
import assert from "node:assert/strict";
import fs from "node:fs";
import os from "node:os";
import { test } from "node:test";
import { Project, scripted } from "../support/project.js";

const linear = `#include <benchmark/benchmark.h>
  void walk(benchmark::State& state) {
    for (auto _ : state) state.SetIterationTime(1e-9 * state.range(0));
    state.SetComplexityN(state.range(0));
  }
  BENCHMARK(walk)->Range(8, 4096)->UseManualTime()->Iterations(1)->Complexity(benchmark::oN);
  BENCHMARK_MAIN();`;

function wrapper(project, name, script) {
  project.write(name, `#!/bin/sh\n${script}\n`);
  fs.chmodSync(project.path(name), 0o755);
}

test("a tool that only links the static library is not started, stripped or not", () => {
  const project = new Project();
  project.write(
    "library.cpp",
    `#include <cstdio>
    namespace benchmark {
    int initialize() { return 0; }
    int RunSpecifiedBenchmarks(int argc) {
      if (argc > 99) fputs("Could not compile benchmark re: ", stderr);
      fputs("Failed to match any benchmarks against regex: ", stderr);
      return puts("BM_a") < 0;
    }
    int RunSpecifiedBenchmarks() { return RunSpecifiedBenchmarks(1); }
    }`,
  );
  const declared = "namespace benchmark { int initialize(); int RunSpecifiedBenchmarks(); }\n";
  project.write(
    "bench.cpp",
    `${declared}int main() { return benchmark::RunSpecifiedBenchmarks(); }`,
  );
  project.write("tool.cpp", `${declared}int main() { return benchmark::initialize(); }`);
  project.shell(`mkdir build; c++ -O2 -fno-inline -c library.cpp
    for kind in pie no-pie; do for name in bench tool; do
      c++ -O2 -$kind $name.cpp library.o -o build/$name-$kind; strip build/$name-$kind -o build/$name-$kind-bare
    done; done`);
  const notes = project.complaint(2, "list", "-v");
  const started = new Set(
    [...notes.matchAll(/starting in .*build\/(\S+) --/g)].map(([, name]) => name),
  );
  assert.deepEqual(
    [...started],
    ["bench-no-pie", "bench-no-pie-bare", "bench-pie", "bench-pie-bare"],
  );
  assert.equal(notes.match(/links Google Benchmark and does not run it/g).length, 4);
});

test("a family has one true fit, with repetitions and with a library that has no warm-up", () => {
  const project = new Project();
  project.write("bench.cpp", linear);
  project.shell("c++ bench.cpp -o bench -lbenchmark -pthread");
  wrapper(project, "old", `case "$*" in *min_warmup_time*) exit 1;; esac; exec ./bench "$@"`);
  for (const words of [["./bench", "--benchmark_repetitions=3"], ["./old"]]) {
    const { measurements } = project.ask("run", "--quick", ...words);
    assert.deepEqual(
      measurements.map(({ complexity }) => [
        complexity.big_o,
        complexity.real_coefficient.toPrecision(3),
      ]),
      Array(4).fill(["N", "1.00e-9"]),
    );
  }
});

test("names may be listed as JSON or as CSV, after the program's own words", () => {
  const project = new Project();
  fs.copyFileSync(scripted, project.path("bench"));
  project.write("bench.script", "a time 100\n");
  const name = "a/iterations:1/manual_time";
  const listings = [
    `{\n  "benchmarks": [\n    {\n      "name": "${name}"\n    }\n  ]\n}`,
    `name\n"${name}"`,
  ];
  for (const listing of listings) {
    project.write("listing", `loading\n${listing}\n`);
    wrapper(
      project,
      "new",
      `case "$*" in *list_tests*) exec cat listing;; esac; exec ./bench "$@"`,
    );
    assert.deepEqual(
      project.ask("run", "--quick", "./new").measurements.map((one) => [one.name, one.status]),
      [[name, "ok"]],
    );
  }
});

test("a probe at start-up does not stop pinning, and a worker process does", () => {
  const project = new Project();
  project.write(
    "bench.cpp",
    `#include <benchmark/benchmark.h>
    #include <sched.h>
    #include <sys/wait.h>
    #include <unistd.h>
    #include <ctime>
    void spin(long microseconds) { for (const long end = clock() + microseconds; clock() < end;) {} }
    void in_child(long microseconds) {
      if (fork() == 0) spin(microseconds), _exit(0);
      wait(nullptr);
    }
    int cpus() {
      cpu_set_t set;
      sched_getaffinity(0, sizeof set, &set);
      return CPU_COUNT(&set);
    }
    void plain(benchmark::State& state) {
      for (auto _ : state) spin(20000), state.counters["cpus"] = cpus();
    }
    void worker(benchmark::State& state) {
      for (auto _ : state) spin(20000), in_child(20000), state.counters["cpus"] = cpus();
    }
    BENCHMARK(plain)->Iterations(1);
    BENCHMARK(worker)->Iterations(1);
    int main(int argc, char** argv) {
      in_child(15000);
      benchmark::Initialize(&argc, argv);
      benchmark::RunSpecifiedBenchmarks();
    }`,
  );
  project.shell("c++ bench.cpp -o bench -lbenchmark -pthread");
  const { rows } = project.ask("ab", "bench", "bench", "--budget=1ms", "--metric=cpus");
  const cpus = (name) => rows.find(({ id }) => id.includes(name)).head;
  assert.deepEqual([cpus("plain"), cpus("worker")], [1, os.availableParallelism()]);
});

test("a project's own tag is not taken for the library's version", () => {
  const project = new Project();
  const write = (file, context) => {
    const row = { name: "f/threads:2", threads: 2, iterations: 9, real_time: 5, time_unit: "ns" };
    project.write(file, JSON.stringify({ context, benchmarks: [row] }));
    return project.ask("show", file).environment.executables[0].library_version;
  };
  assert.equal(write("a.json", { library_version: "v0.9.0-3-gabcdef12" }), "1.8.4+");
  assert.equal(write("b.json", { library_version: "v3.0.0", aslr_enabled: false }), "1.9.3+");
  assert.equal(write("c.json", { library_version: "v1.8.5" }), "1.8.5");
  project.benched("compare", "a.json", "b.json", "--fail-if", "5%");
  project.complaint(3, "compare", "c.json", "b.json", "--fail-if", "5%");
});
