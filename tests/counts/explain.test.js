// Where `explain` says that a change is.
import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";
import { Counted } from "../support/counted.js";
import { buildDir, findProgram } from "../support/project.js";

const fast = path.join(buildDir, "benchmarks/slowdowns");
const slow = `${fast}-slow`;

test("the function with the fault comes first, for each of ten kinds", () => {
  const { benchmarks } = new Counted().ask("explain", fast, slow);
  assert.equal(benchmarks.length, 10);
  for (const { id, base, head, functions } of benchmarks) {
    assert.ok(functions[0].name.startsWith(`${id.split("/")[1]}(`), `${id}: ${functions[0].name}`);
    assert.match(functions[0].source, /slowdowns\.cpp:\d+$/);
    const sum = (side) => Math.round(functions.reduce((total, one) => total + one[side], 0));
    assert.deepEqual([sum("base"), sum("head")], [base, head].map(Math.round));
  }
  const first = (name) => benchmarks.find(({ id }) => id.endsWith(name)).functions[0];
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
  assert.equal(functions[0].name, "guilty()");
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

test("equal counts with a slower time are said to be so", () => {
  const project = new Counted();
  const sides = [project.program("old/bench", 1000), project.program("new/bench", 9000)];
  const [one] = project.ask("explain", ...sides, "--benchmark", "*sleeping*").benchmarks;
  assert.equal(one.base, one.head);
  assert.match(one.notes[0], /counts are equal, but the time is not/);
  // Many containers forbid perf.
  if (one.sampled) assert.match(one.sampled.functions[0].name, /waiting/);
  else assert.match(one.notes[1], findProgram("perf") ? /perf record/ : /perf is not on the PATH/);
});

test("plugins hear once of each side, also where only some benchmarks are timed", () => {
  const project = new Counted();
  const sides = [project.program("old/bench", 1000), project.program("new/bench", 9000)];
  project.write(
    "benched.toml",
    `[plugins.spy]
    command = ["sh", "-c", "cat >> messages"]
    hooks = ["before_benchmark", "after_benchmark"]`,
  );
  const chosen = ["--benchmark=*sleeping*", "--benchmark=*steps"];
  const { benchmarks } = project.ask("explain", ...sides, ...chosen);
  const timed = benchmarks.filter(({ notes }) => /but the time is not/.test(notes.join()));
  assert.deepEqual([benchmarks.length, timed.length], [2, 1]);
  const messages = project.read("messages").trim().split("\n").map(JSON.parse);
  assert.deepEqual(messages.map(({ hook, side }) => `${hook} ${side}`).sort(), [
    "after_benchmark base",
    "after_benchmark head",
    "before_benchmark base",
    "before_benchmark head",
  ]);
});
