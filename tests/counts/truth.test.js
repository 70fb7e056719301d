// A count is published only if it stands for the work that is timed.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { Counted, valueOf } from "../support/counted.js";

const hasAvx512 = /\bavx512f\b/.test(fs.readFileSync("/proc/cpuinfo", "utf8"));

/** `code` defines the benchmarks. It may call `spin`. */
function build(project, code, flags = "") {
  project.write(
    "bench.cpp",
    `#include <benchmark/benchmark.h>
    #include <cstdlib>
    [[gnu::noinline]] void spin(long n) { for (long i = 0; i < n; ++i) benchmark::DoNotOptimize(i); }
    ${code}
    BENCHMARK_MAIN();`,
  );
  project.shell(`c++ -O1 bench.cpp -o bench ${flags} -lbenchmark -pthread`);
  return "./bench";
}

test("code that does not run under Valgrind leaves the count missing, and fails the gate", () => {
  const project = new Counted();
  const bench = build(
    project,
    `[[gnu::noinline]] void real_kernel() { for (int i = 0; i < 9000; ++i) benchmark::DoNotOptimize(i); }
    void chosen(benchmark::State& state) {
      const bool is_simulated = std::getenv("BENCHED_PROBE_LOOPS");
      for (auto _ : state) is_simulated ? spin(1000) : real_kernel();
    }
    BENCHMARK(chosen);`,
  );
  const { chosen } = project.count(bench);
  assert.equal(chosen.measures.instructions, undefined);
  assert.match(chosen.uncounted, /real_kernel takes its time, and did not run under Valgrind/);
  assert.match(
    project.complaint(3, "ab", bench, bench, "--fail-if=instructions:1%"),
    /real_kernel/,
  );
});

test("a kernel that is chosen for AVX-512 is named, where the CPU has it", () => {
  const project = new Counted();
  const bench = build(
    project,
    `void sum(benchmark::State& state) {
    #ifdef __x86_64__
      static const auto kernel = [] __attribute__((noinline, target("avx512f"))) {
        for (int i = 0; i < 9000; ++i) asm volatile("vpaddd %zmm0, %zmm0, %zmm0; vpaddd %zmm0, %zmm0, %zmm0");
      };
      if (__builtin_cpu_supports("avx512f")) { for (auto _ : state) kernel(); return; }
    #endif
      for (auto _ : state) spin(1000);
    }
    BENCHMARK(sum);`,
  );
  const { sum } = project.count(bench);
  assert.equal("instructions" in sum.measures, !hasAvx512);
  assert.equal(/AVX-512/.test(sum.uncounted), hasAvx512);
});

test("an average that never settles is missing, unless the iterations are fixed", () => {
  const project = new Counted();
  const all = project.count(
    build(
      project,
      `void growing(benchmark::State& state) { long n = 0; for (auto _ : state) spin(n += 100); }
      BENCHMARK(growing);
      BENCHMARK(growing)->Iterations(100);`,
    ),
  );
  assert.match(all.growing.uncounted, /depends on how many there are/);
  assert.equal(all["growing/iterations:100"].measures.instructions.counted, "exact");
});

test("an idle OpenMP pool adds nothing", () => {
  const project = new Counted();
  project.env.OMP_NUM_THREADS = "2";
  const code = `void plain(benchmark::State& state) { for (auto _ : state) spin(400000); }
    void shared(benchmark::State& state) {
      for (auto _ : state) {
    #pragma omp parallel for
        for (int part = 0; part < 8; ++part) spin(50000);
      }
    }
    BENCHMARK(plain);
    BENCHMARK(shared);`;
  const { plain, shared } = project.count(build(project, code, "-fopenmp"));
  assert.ok(Math.abs(valueOf(shared) / valueOf(plain) - 1) < 0.01, `${valueOf(shared)}`);
});

test("allocations are counted through a library that brings its own allocator", () => {
  const project = new Counted();
  project.write(
    "pool.cpp",
    `#include <cstddef>
    alignas(16) static char pool[1 << 26], *next = pool;
    void* operator new(std::size_t size) { return (next += (size + 15) / 16 * 16) - (size + 15) / 16 * 16; }
    void operator delete(void*) noexcept {}
    void operator delete(void*, std::size_t) noexcept {}`,
  );
  project.shell("c++ -O1 -fPIC -shared pool.cpp -o libpool.so");
  const code = `void many(benchmark::State& state) {
      for (auto _ : state) for (int i = 0; i < 50; ++i) { int* one = new int; benchmark::DoNotOptimize(one); delete one; }
    }
    BENCHMARK(many)->Iterations(100);`;
  const all = project.count(build(project, code, "-L. -lpool -Wl,-rpath,$PWD"));
  assert.equal(valueOf(all["many/iterations:100"], "allocations"), 50);
});
