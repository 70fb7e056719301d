// Counts in gates and in the history.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { Counted } from "../support/counted.js";

const gate = ["--fail-if", "instructions:0.5%"];

test("ab catches 1% of more work without timing anything, and names the function", () => {
  const project = new Counted();
  const sides = [project.program("old/bench", 1000), project.program("new/bench", 1010)];
  const words = ["benched", "ab", ...sides, "-k", "steps", "-k", "tree", ...gate];
  const { stdout } = project.run([...words, "--budget=1h", "-o", "gate.md"], 1);
  assert.match(stdout, /\nsteps .* \+1\.0% +regressed.*\n +- \+\d+ instructions in work\n/);
  assert.match(stdout, /\ntree .* 0\.0% +unchanged/);
  assert.match(project.read("gate.md"), /<br>↳ \+\d+ instructions in work .*\*\*regressed/);
  const [, command] = /^ +(benched explain .*)$/m.exec(stdout);
  assert.ok(project.read("gate.md").includes(`\n    ${command}\n`));
  assert.match(project.shell(command).stdout, /^work .* \+\d+/m);

  const [base, head] = project.ask("history").map((run) => run.run_id);
  assert.equal(project.ask("show", head).measurements[0].measures.time, undefined);
  assert.match(project.complaint(1, "compare", base, head), /steps fails instructions:0.5%/);
});

test("equal counts do not excuse a time that is slower", () => {
  const project = new Counted();
  const sides = [project.program("old/bench", 1000), project.program("new/bench", 9000)];
  const { stdout } = project.run(
    ["benched", "ab", ...sides, "-k", "sleeping", "--count", "--fail-if=20%", "--format=json"],
    1,
  );
  const rows = JSON.parse(stdout).rows.map((row) => [
    row.metric,
    row.verdict,
    row.instruction_ratio,
  ]);
  assert.deepEqual(rows, [
    ["median", "regressed", 1],
    ["instructions", "unchanged", undefined],
  ]);
});

test("counts that vary are not called exact, though both sides are one file", () => {
  const project = new Counted();
  const bench = project.program("bench");
  const { rows } = project.ask(
    "ab",
    bench,
    bench,
    "-k",
    "addressed",
    "-k",
    "helped",
    "--metric=instructions",
  );
  assert.deepEqual(
    rows.map((row) => row.evidence),
    ["samples", "samples"],
  );
});

test("a gate on counts that were not taken does not pass", () => {
  const project = new Counted();
  const sides = [project.program("old/bench", 2e9), project.program("new/bench", 2e9)];
  const words = ["ab", ...sides, "-k", "steps", "-k", "empty", ...gate];
  assert.match(project.complaint(3, ...words), /needs counts of bench::steps.*too long/);
  project.benched(...words, "--allow-missing");

  const run = ["run", sides[0], "-k", "empty", "--quick"];
  project.benched(...run);
  project.benched(...run);
  assert.match(project.complaint(2, "compare", ...gate), /`benched run --count` takes it/);
  project.benched(...run, "--count");
  assert.match(project.complaint(3, "compare", ...gate), /base was measured without --count/);

  project.keepOnly();
  assert.match(project.complaint(3, "ab", ...sides, "-k", "empty", ...gate), /valgrind is not on/);
  assert.match(project.complaint(2, ...run, "--count"), /valgrind is not on the PATH; install/);
  assert.match(project.complaint(2, "explain", ...sides, "--profiles=out"), /valgrind is not on/);
});

test("the config counts by default but for --quick, and always for its gate", () => {
  const project = new Counted();
  const bench = project.program("bench");
  const isCounted = (...flags) =>
    "instructions" in
    project.ask("run", bench, "-k", "empty", "--min-time=0.001", ...flags).measurements[0].measures;
  project.benched("init");
  assert.match(project.read("benched.toml"), /^count = true$/m);
  assert.deepEqual(
    [isCounted(), isCounted("--quick"), isCounted("--no-count")],
    [true, false, false],
  );
  project.write("benched.toml", 'gate.fail_if = ["allocations:0"]');
  assert.ok(isCounted("--quick"));

  project.keepOnly();
  project.write("benched.toml", "count = true");
  assert.equal(isCounted(), false);
  project.benched("init", "--force");
  assert.match(project.read("benched.toml"), /^# count = true$/m);
});

test("a step in exact counts fails at its first commit, and judges time across machines", () => {
  const project = new Counted();
  project.write(".gitignore", "bench\n");
  const measure = (steps, machine) => {
    project.program("bench", steps);
    project.commit(`With ${steps} steps`);
    project.count("./bench", "-k", "steps", "--machine", machine);
  };
  measure(1000, "old");
  measure(1000, "old");
  project.benched("changes", ...gate);
  measure(1500, "new");
  assert.match(project.complaint(1, "changes", ...gate), /steps fails instructions:0.5%/);
  const { stdout } = project.run(
    ["benched", "changes", "--fail-if=20%", "--if-no-baseline=pass", "--format=json"],
    1,
  );
  const { ratio } = JSON.parse(stdout).find(({ gate_failed }) => gate_failed);
  assert.ok(Math.abs(ratio - 1.5) < 0.02, String(ratio));
});

test("counts from many machines are one history, unless the instruction set differs", () => {
  const project = new Counted();
  project.write(".gitignore", "bench\n");
  const commits = [1000, 1000, 1000, 1000, 1020, 1020, 1020, 1020].map((steps, number) => {
    project.program("bench", steps);
    const commit = project.commit(`Commit ${number}`);
    project.count("./bench", "-k", "steps", "--machine", `runner-${number}`);
    return commit;
  });
  project.benched("compare", commits[4], "latest", ...gate);
  project.complaint(1, "compare", ...gate);
  assert.match(project.complaint(3, "compare", "--fail-if", "5%", ...gate), /machine/);
  assert.match(
    project.complaint(1, "changes", ...gate),
    new RegExp(`since ${commits[4].slice(0, 8)}`),
  );
  assert.match(project.benched("export", "--format", "csv"), /,instructions,/);

  const file = `.benched/results/${fs.readdirSync(project.path(".benched/results")).sort().at(-1)}`;
  const run = { ...project.json(file), checksum: undefined };
  run.environment.executables[0].count_platform = "aarch64, glibc 2.36";
  project.write(file, JSON.stringify(run));
  assert.match(project.complaint(3, "compare", commits[6], "latest", ...gate), /count_platform/);
});

test("bisect goes by counts, and names the function", () => {
  const project = new Counted();
  project.write(
    "benched.toml",
    `build.command = "c++ -O1 -gdwarf-4 tool.cpp -o tool"
    commands = [{ name = "tool", command = "./tool" }]`,
  );
  const commits = [100, 100, 150, 150].map((thousands, number) => {
    project.write(
      "tool.cpp",
      `[[gnu::noinline]] void spin(int n) { for (volatile int i = 0; i < n; i = i + 1) {} }
      int main() { spin(${thousands}000); }`,
    );
    return project.commit(`Commit ${number}`);
  });
  const text = project.benched("bisect", commits[0], "--metric", "instructions");
  assert.match(text, new RegExp(`${commits[2]}[^]*instructions in spin \\(tool.cpp:1\\)`));
  const [, command] = /^ +(benched explain .*)$/m.exec(text);
  assert.match(project.shell(command).stdout, /^spin /m);
});
