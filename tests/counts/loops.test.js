// What is counted of a benchmark's loop, and what is left out.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Counted, valueOf } from "../support/counted.js";

for (const fixture of ["counted", "counted_1.9.5"]) {
  test(`${fixture}: one iteration, without set-up, pauses and first calls`, () => {
    const project = new Counted();
    const all = project.count(project.program("bench", 2000, fixture));
    const plain = valueOf(all.plain);
    const step = (valueOf(all.steps) - plain) / 1000;
    assert.ok(step >= 3 && step <= 6, `${step} instructions a step`);
    assert.ok(plain - 1000 * step < 20);
    assert.ok(valueOf(all.empty) < 8);
    for (const name of ["plain/min_time:0.001", "plain/real_time", "plain/repeats:2"])
      assert.equal(valueOf(all[name]), plain, name);
    for (const [name, slack] of Object.entries({
      "plain/iterations:50": 10,
      batched: 10,
      uneven: 30,
      "plain/threads:2": 10,
      first_costs: 30,
      own_clock: 150,
      paused: 400,
      "manual/manual_time": 400,
      "manual/min_warmup_time:0.500/manual_time": 400,
    }))
      assert.ok(Math.abs(valueOf(all[name]) - plain) < slack, `${name}: ${valueOf(all[name])}`);

    assert.ok(Math.abs(valueOf(all.rotating) / (30000 * step) - 1) < 0.03);
    assert.ok(valueOf(all.clearing) < (1 << 16) / 8);

    const allocations = (name) =>
      ["allocations", "allocated_bytes"].map((one) => valueOf(all[name], one));
    assert.deepEqual(allocations("allocating"), [3, 301024]);
    assert.deepEqual(allocations("first_costs"), [0, 0]);
    assert.deepEqual(allocations("paused"), [0, 0]);
    assert.ok(valueOf(all.growing) < 1000);
    assert.match(all.forking.uncounted, /starts other processes/);
    assert.equal(valueOf(all["lines/100"], "l1_cache_misses"), 0);
    assert.ok(Math.abs(valueOf(all["lines/2000"], "l1_cache_misses") - 2000) < 10);
    assert.equal(valueOf(all["lines/2000"], "cache_misses"), 0);
    assert.ok(valueOf(all.tree, "branch_misses") > 200);

    const varying = Object.values(all).filter(
      (one) => one.measures.instructions?.counted === "varying",
    );
    assert.deepEqual(
      varying.map((one) => one.name),
      ["plain/threads:2", "seeded", "addressed", "helped"],
    );
    assert.equal(all.seeded.measures.instructions.samples.length, 5);
    assert.ok(valueOf(all.helped) > 100000 * step);
  });
}

test("a loop's instructions and allocations are counted on this CPU", () => {
  const project = new Counted();
  const program = project.program("bench", 2000);
  const { steps, allocating } = project.count(program, "-k", "steps", "-k", "allocating");
  assert.equal(steps.measures.instructions.counted, "exact");
  assert.ok(valueOf(steps) >= 6000 && valueOf(steps) < 12020, String(valueOf(steps)));
  assert.equal(valueOf(allocating, "allocations"), 3);
  assert.equal(valueOf(allocating, "allocated_bytes"), 301024);
});

test("a count does not depend on the other benchmarks, the path or the environment", () => {
  const project = new Counted();
  const among = project.count(project.program("bench"), "-k", "tree", "-k", "alloc", "-k", "first");
  project.env.PADDING = "x".repeat(777);
  const alone = project.count(project.program("a folder/with a longer name"), "-k", "tree");
  assert.equal(valueOf(alone.tree), valueOf(among.tree));
});

test("a benchmark that fails, or is too long, keeps no other from being counted", () => {
  const project = new Counted();
  const words = [project.program("bench", 2e9), "-k", "steps", "-k", "skipped", "-k", "batched"];
  const { stdout, stderr } = project.run(
    ["benched", "run", "--count", "--quick", "--format=json", ...words],
    4,
  );
  const [steps, skipped, batched] = JSON.parse(stdout).measurements;
  assert.match(stderr, /counts are missing for bench::steps: it is too long to count/);
  assert.ok(steps.measures.time && !steps.measures.instructions);
  assert.equal(skipped.message, "not today");
  assert.equal(batched.measures.instructions.counted, "exact");
});

test("a command is counted whole, with the programs that it starts", () => {
  const project = new Counted();
  project.write(
    "tool.c",
    `#include <stdlib.h>
    #include <unistd.h>
    int main(int, char** words) { for (volatile int i = atoi(words[1]); i > 0; i = i - 1) free(malloc(10));
      if (words[2]) execl(words[2], words[2], words[1], nullptr); }`,
  );
  project.shell("c++ -x c++ -fno-builtin tool.c -o tool");
  const lines = [
    "./tool 1000",
    "./tool 2000",
    "sh -c './tool 1000; ./tool 1000'",
    "./tool 1000 ./tool",
  ];
  const [few, more, twice, replaced] = Object.values(
    project.count(...lines.flatMap((line) => ["--command", line])),
  );
  assert.equal(few.measures.instructions.counted, "exact");
  assert.equal(valueOf(more, "allocations") - valueOf(few, "allocations"), 1000);
  assert.equal(valueOf(more, "allocated_bytes") - valueOf(few, "allocated_bytes"), 10000);
  assert.ok(Math.abs(valueOf(replaced) / valueOf(few) - 2) < 0.1);
  assert.ok(valueOf(twice) > 2 * valueOf(few) && valueOf(twice) < 4 * valueOf(few));
});

test("a program's own counter and its own allocator are left as they are", () => {
  const project = new Counted();
  project.write(
    "bench.cpp",
    `#include <benchmark/benchmark.h>
    extern "C" void __libc_free(void*);
    extern "C" void free(void* block) noexcept { __libc_free(block); }
    void own(benchmark::State& state) {
      for (auto _ : state) benchmark::ClobberMemory();
      state.counters["instructions"] = 7;
    }
    BENCHMARK(own);
    BENCHMARK_MAIN();`,
  );
  project.shell("c++ -O1 bench.cpp -o bench -lbenchmark -pthread");
  const { own } = project.count("./bench");
  assert.deepEqual([valueOf(own), own.measures.instructions.counted], [7, undefined]);
  assert.equal(own.measures.cache_misses.counted, "exact");
  assert.equal(own.measures.allocations, undefined);
  assert.match(own.uncounted, /allocator/);
});

test("an instruction that Valgrind lacks is named", { skip: process.arch !== "x64" }, () => {
  const project = new Counted();
  // It is run only under Valgrind, so that this machine need not have it.
  project.write(
    "tool.cpp",
    `#include <cstdlib>
    int main() { if (getenv("BENCHED_PROBE_LOOPS")) asm volatile("vpxord %zmm0, %zmm0, %zmm0"); }`,
  );
  project.shell("c++ tool.cpp -o tool");
  assert.match(project.count("--command", "./tool")["./tool"].uncounted, /AVX-512.*-mno-avx512f/);
});
