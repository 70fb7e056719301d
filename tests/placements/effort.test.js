// Where `ab` spends its pairs.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Counted } from "../support/counted.js";

test("equal instructions and a few lone pairs make a row unchanged", () => {
  const project = new Counted();
  // Its time scatters by a tenth, which a dozen pairs could never narrow down to the gate's 0.5%.
  project.write(
    "bench.cpp",
    `#include <benchmark/benchmark.h>
    #include <fstream>
    void scattered(benchmark::State& state) {
      const std::string log = std::string(getenv("HOME")) + "/turns";
      std::ofstream(log, std::ios::app) << '.';
      const long turn = std::ifstream(log, std::ios::ate).tellg();
      // By pair: the two sides differ, in turn for and against head.
      const double time = 1e-6 * (1 + 0.1 * ((turn - 1) / 2 % 2 == SIDE));
      for (auto _ : state) state.SetIterationTime(time);
    }
    BENCHMARK(scattered)->UseManualTime()->Iterations(1);
    BENCHMARK_MAIN();`,
  );
  project.shell(`for side in 0 1; do mkdir $side
    sed "s/SIDE/$side/" bench.cpp | c++ -O1 -x c++ - -o $side/bench -lbenchmark -pthread; done`);
  const words = ["ab", "0/bench", "1/bench", "--fail-if=0.5%", "--count", "--budget=1m"];
  const row = project.ask(...words).rows.find(({ metric }) => metric === "median");
  assert.deepEqual([row.verdict, row.evidence, row.instruction_ratio], ["unchanged", "counts", 1]);
  assert.ok(row.pairs <= 20, `${row.pairs} pairs`);
});
