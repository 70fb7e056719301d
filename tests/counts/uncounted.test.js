// The history job of a project whose benchmarks cannot be counted.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Counted } from "../support/counted.js";

const gate = ["changes", "--fail-if=instructions:2%", "--if-no-baseline=pass"];

test("what has no counts is judged by time, until it is mended or accepted", () => {
  const project = new Counted();
  project.write(".gitignore", "bench\n");
  project.write(
    "benched.toml",
    `benchmark_paths = ["bench"]
    build.command = "c++ -O1 bench.cpp -o bench -lbenchmark -pthread"
    gate.fail_if = ["5%"]`,
  );
  let number = 0;
  const measure = (seconds, message = "Change") => {
    project.write(
      "bench.cpp",
      `#include <benchmark/benchmark.h>
      #include <sys/wait.h>
      #include <unistd.h>
      const char* version = "${++number}";
      void forking(benchmark::State& state) {
        for (auto _ : state) { if (fork() == 0) _exit(0); wait(nullptr); state.SetIterationTime(${seconds}); }
      }
      BENCHMARK(forking)->UseManualTime();
      BENCHMARK_MAIN();`,
    );
    project.commit(message);
    project.benched(
      "run",
      "--build",
      "--count",
      "--quick",
      "--no-recheck",
      `--machine=runner-${number}`,
    );
  };
  const pair = (code) => project.complaint(code, "ab", "--uncounted", "--placements=0");

  measure(0.01);
  assert.match(pair(0), /nothing to measure/);
  project.benched(...gate);

  measure(0.01);
  assert.match(project.complaint(3, ...gate), /starts other processes.*ab --uncounted/s);
  pair(0);
  project.benched(...gate);

  for (const seconds of [0.02, 0.02]) {
    measure(seconds);
    pair(1);
    assert.match(project.complaint(1, ...gate), /forking\S* fails 5%/);
  }

  measure(0.02, "Keep it\n\nBenched-Accept: *forking*");
  pair(0);
  project.benched(...gate);
});
