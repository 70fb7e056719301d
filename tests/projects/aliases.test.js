// Aliases of whole ids and with wildcards, and selection through them.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { Project, scripted } from "../support/project.js";

function renamed(aliases, before, after) {
  const project = new Project();
  project.record(Object.fromEntries(before.map((name) => [name, 100])));
  project.record(Object.fromEntries(after.map((name) => [name, 100])));
  project.write("benched.toml", `[aliases.benchmarks]\n${aliases}\n`);
  return project;
}

const verdicts = (project, ...flags) =>
  project
    .ask("compare", ...flags)
    .rows.map((row) => `${row.id.replace("bench::", "")} ${row.verdict}`)
    .sort();

test("an alias of a whole id leaves longer ones alone", () => {
  for (const [key, target, other] of [
    ["bench::BM_s/8", "bench::BM_s/8/1", "BM_s/8/4"],
    ["BM_s", "BM_s/1", "BM_s/4"],
    ["BM_s", "BM_s/fast", "BM_s/slow"],
  ]) {
    const [old, now] = [key, target].map((name) => name.replace("bench::", ""));
    const project = renamed(`"${key}" = "${target}"`, [old], [now, other]);
    assert.deepEqual(verdicts(project), [`${now} unchanged`, `${other} added`]);
  }
});

test("a wildcard stands for one part of a name, and a pointer's star for itself", () => {
  const project = renamed(
    `"BM_z/*" = "BM_z/*/1"\n"BM_a_*" = "BM_b_*"\n"BM_p<char*>" = "BM_q<char*>"`,
    ["BM_z/0", "BM_z/11", "BM_a_x/1/2", "BM_p<char*>", "BM_p<char16_t>"],
    ["BM_z/0/1", "BM_z/0/2", "BM_z/11/1", "BM_b_x/1/2", "BM_q<char*>", "BM_p<char16_t>"],
  );
  assert.deepEqual(verdicts(project), [
    "BM_b_x/1/2 unchanged",
    "BM_p<char16_t> unchanged",
    "BM_q<char*> unchanged",
    "BM_z/0/1 unchanged",
    "BM_z/0/2 added",
    "BM_z/11/1 unchanged",
  ]);
});

test("either name selects, in the history and in both sides of ab", () => {
  const project = renamed(
    `"bench::BM_old" = "bench::BM_new"`,
    ["BM_old/8", "x"],
    ["BM_new/8", "x"],
  );
  for (const side of ["old", "new"]) {
    project.write(`${side}/bench.script`, `BM_${side} time 100\nx\n`);
    fs.copyFileSync(scripted, project.path(`${side}/bench`));
  }
  for (const name of ["BM_old", "BM_new"]) {
    assert.deepEqual(verdicts(project, "--benchmark", name), ["BM_new/8 unchanged"]);
    assert.deepEqual(verdicts(project, "--exclude", `*${name}*`), ["x unchanged"]);
    const { rows, warnings } = project.ask("ab", "old", "new", "--benchmark", name, "--no-save");
    assert.deepEqual(
      rows.map((row) => row.verdict),
      ["unchanged"],
    );
    assert.doesNotMatch(warnings.join(), /selects nothing/);
  }
});

test("an alias that matches nothing is reported, and one that has done its work is not", () => {
  const project = renamed(`BM_Old = "BM_new"`, ["BM_old", "x", "y"], ["BM_new", "x", "y"]);
  for (const command of ["compare", "report", "export"])
    assert.match(project.complaint(0, command), /alias of 'BM_Old' matches no benchmark/);
  project.write("benched.toml", `aliases.benchmarks.BM_old = "BM_new"`);
  project.record({ BM_new: 100, x: 100, y: 100 });
  for (const command of ["compare", "report", "export"])
    assert.doesNotMatch(project.complaint(0, command), /alias/);
});

test("an alias with many stars does not hang on a name that it misses", () => {
  const stars = "*".repeat(30);
  const name = `BM_${"a".repeat(60)}`;
  const project = renamed(`"BM_${stars}x" = "BM_${stars}y"`, [name], [name]);
  assert.deepEqual(verdicts(project), [`${name} unchanged`]);
});
