// The checks for a build of fixtures/catch2_suite.cpp with either version of Catch2.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { Project } from "./project.js";

export function testCatch2(executable) {
  function withSuite() {
    const project = new Project();
    fs.mkdirSync(project.path("build"));
    fs.copyFileSync(executable, project.path("build/suite"));
    return project;
  }
  const ran = (project) => [...new Set(project.read("ran.log").trim().split("\n"))].sort();

  test("no search runs it", () => {
    const project = withSuite();
    for (const path of ["build", "build/*"]) project.complaint(2, "run", path);
    assert.ok(!project.has("ran.log"));
  });

  test("named, its benchmarks are measured under the ids of an import, and no plain test runs", () => {
    const project = withSuite();
    const run = project.ask("run", "--quick", "--isolation=executable", "build/suite");
    assert.deepEqual(
      run.measurements.map(({ id }) => id),
      [
        "listed - Types - 0::seed 1",
        "parse, [fast]::short",
        "parse, [fast]::large/long",
        "untagged::sum",
      ],
    );
    assert.ok(run.measurements.every(({ measures }) => measures.time.samples[0] > 0));
    assert.match(run.environment.executables[0].harness, /^Catch2 [23]\.\d+/);
    assert.deepEqual(ran(project), ["parse", "untagged"]);
  });

  test("test_cases chooses the cases, and a failed one fails the run", () => {
    const project = withSuite();
    const config = 'benchmark_paths = ["build/suite"]\n[[executables]]\nmatch = "suite"\n';
    project.write("benched.toml", `${config}test_cases = "untagged"\nenv.BREAK = 1\n`);
    assert.match(project.complaint(4, "run", "--quick"), /untagged::untagged/);
    assert.deepEqual(ran(project), ["untagged"]);
    project.write("benched.toml", `${config}test_cases = "[none]"\n`);
    assert.match(project.complaint(2, "run"), /no test case of build\/suite matches \[none\]/);
  });
}
