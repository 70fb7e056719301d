// Where the time went, without Valgrind. Each change is tenfold, so that no load can hide it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { buildDir, Project } from "../support/project.js";

const source = (size) => `#include <benchmark/benchmark.h>
  #include <poll.h>
  #include <thread>
  #define SPIN(n) for (long i = 0; i < n; ++i) benchmark::DoNotOptimize(i)
  [[gnu::noinline]] void innocent() { SPIN(20000); }
  [[gnu::noinline]] void outside() { SPIN(${size} * 100000); }
  [[gnu::always_inline]] inline void guilty() {
    SPIN(${size} * 20000); // the guilty line
  }
  [[gnu::noinline]] void caller() { guilty(); }
  [[gnu::noinline]] void rest(benchmark::State& state) {
    if (poll(nullptr, 0, ${size}) != 0) state.SkipWithError("the wait was interrupted");
  }
  void plain(benchmark::State& state) { outside(); for (auto _ : state) { innocent(); caller(); } }
  void paused(benchmark::State& state) {
    for (auto _ : state) { state.PauseTiming(); outside(); state.ResumeTiming(); SPIN(400000); }
  }
  void helped(benchmark::State& state) { for (auto _ : state) std::thread([] { for (int i = 0; i < 20; ++i) caller(); }).join(); }
  void waiting(benchmark::State& state) { for (auto _ : state) { innocent(); rest(state); } }
  BENCHMARK(plain);
  BENCHMARK(plain)->Name("threaded")->Threads(2);
  BENCHMARK(paused);
  BENCHMARK(helped)->UseRealTime();
  BENCHMARK(waiting)->UseRealTime();
  BENCHMARK_MAIN();`;

const project = new Project();
project.write("old/bench.cpp", source(1));
project.write("new/bench.cpp", source(10));
project.shell(
  "for side in old new; do c++ -O1 -g $side/bench.cpp -o $side/bench -lbenchmark -pthread; done",
);
project.env.PATH = buildDir;

const explain = (name) =>
  project.ask("explain", "old/bench", "new/bench", "-k", name).benchmarks[0];
const named = ({ functions }, start) => functions.find(({ name }) => name.startsWith(start));

test("an inlined function and its line are blamed, with an interval", () => {
  const benchmark = explain("plain");
  const [{ name, source, base, time }] = benchmark.functions;
  assert.deepEqual([name, base, time.blamed], ["guilty()", null, true]);
  assert.match(source, /bench\.cpp:8$/);
  const [least, most] = time.interval;
  assert.ok(0 < least && least < time.head - time.base && time.head - time.base < most);
  assert.match(benchmark.lines[0].text, /the guilty line/);
  assert.equal(benchmark.kind_of_change, "more time on the CPU");
  assert.ok(named(benchmark, "innocent").time.head < time.head);
  assert.equal(named(benchmark, "outside"), undefined);
});

test("a paused timer is not sampled", () => {
  const benchmark = explain("paused");
  assert.ok(named(benchmark, "paused").time.head > 0);
  assert.equal(named(benchmark, "outside"), undefined);
});

test("the benchmark's threads are sampled, and those that it starts", () => {
  assert.equal(explain("threaded").functions[0].name, "guilty()");
  assert.equal(named(explain("helped"), "guilty").time.blamed, true);
});

test("waiting shows as waiting, and the sampler does not cut it short", () => {
  const benchmark = explain("waiting");
  const [{ name, time }] = benchmark.functions;
  assert.match(name, /^rest\(/);
  assert.ok(time.waiting.head > 0.9 * time.head && time.head > 0.007, JSON.stringify(time));
  assert.equal(benchmark.kind_of_change, "waiting");
});

test("ab names the function under the row, and stores it", () => {
  const text = project.benched("ab", "old/bench", "new/bench", "-k", "plain", "--placements=0");
  const line = /regressed.*\n +- more time on the CPU: \+.* in guilty \(bench\.cpp:8\)/;
  assert.match(text, line);
  const [base, head] = project.ask("history").map((run) => run.run_id);
  assert.match(project.benched("compare", base, head), line);
});

test("the terminal shows the line that changed most", () => {
  project.env.COLUMNS = "120";
  const text = project.benched("explain", "old/bench", "new/bench", "-k", "plain");
  assert.match(text, /^bench\.cpp:8 .*SPIN\(10 \* 20000\)/m);
});
