// Where `explain` says that a change is.
import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";
import { Counted } from "../support/counted.js";
import { buildDir } from "../support/project.js";

const fast = path.join(buildDir, "benchmarks/slowdowns");
const slow = `${fast}-slow`;

/** By instructions, which do not depend on the machine's load. */
const mostChanged = (functions) =>
  functions.reduce((most, one) =>
    Math.abs(one.head - one.base) > Math.abs(most.head - most.base) ? one : most,
  );

test("the function with the fault gains most instructions, for each of ten kinds", () => {
  const { benchmarks } = new Counted().ask("explain", fast, slow, "--budget=0.1s");
  assert.equal(benchmarks.length, 10);
  for (const { id, base, head, functions } of benchmarks) {
    const guilty = mostChanged(functions);
    assert.ok(guilty.name.startsWith(`${id.split("/")[1]}(`), `${id}: ${guilty.name}`);
    assert.match(guilty.source, /slowdowns\.cpp:\d+$/);
    const sum = (side) => Math.round(functions.reduce((total, one) => total + one[side], 0));
    assert.deepEqual([sum("base"), sum("head")], [base, head].map(Math.round));
  }
  const first = (name) => mostChanged(benchmarks.find(({ id }) => id.endsWith(name)).functions);
  assert.deepEqual(first("added_allocation").allocations, { base: 0, head: 200 });
  assert.deepEqual(first("lost_inline").calls, { base: 0, head: 200 });
  assert.match(first("lost_inline").remark, /was inlined in calls_lost_inline/);
});

test("a function that was renamed, cloned or inlined is no pair of huge changes", () => {
  const project = new Counted();
  const source = (
    name,
    attribute,
    extra,
  ) => `#define LOOP(n) for (volatile int i = 0; i < n; i = i + 1) {}
    [[gnu::noinline]] void ${name}() { LOOP(50000) }
    __attribute__((${attribute})) inline void helper() { LOOP(70000) }
    void split() asm("split${extra ? ".part.0" : ""}");
    [[gnu::noinline]] void split() { LOOP(90000) }
    [[gnu::noinline]] void guilty() { LOOP(${1000 + extra}) }
    int main() { ${name}(); helper(); split(); guilty(); }`;
  project.write("old.cpp", source("parse", "noinline", 0));
  project.write("new.cpp", source("decode", "always_inline", 2000));
  project.shell("c++ -O1 old.cpp -o old; c++ -O1 new.cpp -o new");
  const [{ functions }] = project.ask("explain", "./old", "./new", "--command", "tool").benchmarks;
  assert.equal(mostChanged(functions).name, "guilty()");
  const remarks = Object.fromEntries(functions.map(({ name, remark }) => [name, remark]));
  assert.match(remarks["decode()"], /renamed from parse/);
  assert.match(remarks["helper()"], /is now inlined in main/);
  assert.match(remarks.split, /cloned/);
});

test("one side gives a plain profile, which Callgrind's own tools read", () => {
  const project = new Counted();
  const words = ["explain", fast, "--benchmark", "*quadratic*", "--profiles", "profiles"];
  const [{ base, head, functions }] = project.ask(...words).benchmarks;
  assert.equal(base, null);
  assert.match(functions[0].name, /^checksum/);
  const text = project.shell("callgrind_annotate --inclusive=yes profiles/callgrind.out.*").stdout;
  assert.match(text, new RegExp(`${Math.round(head).toLocaleString("en")} .*:request\\(`));
});

test("a program without symbols is counted, and says why it has no functions", () => {
  const project = new Counted();
  project.shell(`strip ${fast} -o bench`);
  assert.match(project.benched("explain", "./bench", "-k", "quadratic"), /no symbols/);
});

test("a change is named for its kind, and counts stand beside the times", () => {
  const project = new Counted();
  const source = (size) => `#include <benchmark/benchmark.h>
    #include <unistd.h>
    using benchmark::DoNotOptimize;
    volatile int size = ${size};
    [[gnu::noinline]] void count() { for (int i = 0, n = 100 * size; i < n; ++i) DoNotOptimize(i); }
    [[gnu::noinline]] void allocate() { for (int i = 0; i < size; ++i) { auto* one = new int; DoNotOptimize(one); delete one; } }
    [[gnu::noinline]] void stall() { double value = 1, divisor = 1.001; asm("" : "+m"(divisor));
      for (int i = 0; i < 2000; ++i) value = value ${size > 10 ? "/ divisor / divisor" : "+ divisor + divisor"};
      DoNotOptimize(value); }
    [[gnu::noinline]] void rest() { usleep(20 * size); asm(""); }
    void run(benchmark::State& state, void (*step)()) { for (auto _ : state) step(); }
    ${["count", "allocate", "stall", "rest"].map((one) => `BENCHMARK_CAPTURE(run, ${one}, ${one})->UseRealTime();`).join("")}
    BENCHMARK_MAIN();`;
  project.write("old/bench.cpp", source(10));
  project.write("new/bench.cpp", source(100));
  project.shell("for side in old new; do c++ -O1 $side/bench.cpp -o $side/bench -lbenchmark; done");
  const { stdout } = project.run(["benched", "ab", "old/bench", "new/bench", "--placements=0"]);
  for (const line of [
    /more instructions: \+\S+ \S+ ±\S+ \S+ in count, \+\S+ instructions/,
    /more allocations: .* in allocate, .* \+90 allocations/,
    /the same instructions running slower: .* in stall/,
    /waiting: .* in rest/,
  ])
    assert.match(stdout, line);
});

test("two local functions of one name are two rows", () => {
  const project = new Counted();
  for (const name of ["reader", "writer"]) {
    project.write(
      `${name}.cpp`,
      `namespace { [[gnu::noinline]] void step() { for (volatile int i = 0; i < ${name}_steps; i = i + 1) {} } }
      void ${name}() { step(); asm(""); }`,
    );
  }
  // Valgrind puts adjacent code with equal line numbers into one file, so main is not on line 1.
  project.write("main.cpp", "void reader(), writer();\n\nint main() { reader(); writer(); }");
  project.shell(`c++ -O1 -gdwarf-4 *.cpp -Dreader_steps=100000 -Dwriter_steps=300000 -o old
    c++ -O1 -gdwarf-4 *.cpp -Dreader_steps=300000 -Dwriter_steps=100000 -o new`);
  const words = ["explain", "./old", "./new", "--command=tool", "--budget=0.1s"];
  const steps = project
    .ask(...words)
    .benchmarks[0].functions.filter(({ name }) => /step/.test(name));
  assert.deepEqual(
    steps.map(({ source, base, head }) => [path.basename(source), head > base]).sort(),
    [
      ["reader.cpp:1", true],
      ["writer.cpp:1", false],
    ],
  );
});

test("plugins hear once of each side", () => {
  const project = new Counted();
  const sides = [project.program("old/bench", 1000), project.program("new/bench", 9000)];
  project.write(
    "benched.toml",
    `[plugins.spy]
    command = ["sh", "-c", "cat >> messages"]
    hooks = ["before_benchmark", "after_benchmark"]`,
  );
  const chosen = ["--benchmark=*sleeping*", "--benchmark=*steps"];
  assert.equal(project.ask("explain", ...sides, ...chosen, "--budget=0.1s").benchmarks.length, 2);
  const messages = project.read("messages").trim().split("\n").map(JSON.parse);
  assert.deepEqual(messages.map(({ hook, side }) => `${hook} ${side}`).sort(), [
    "after_benchmark base",
    "after_benchmark head",
    "before_benchmark base",
    "before_benchmark head",
  ]);
});
