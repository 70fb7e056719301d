// The tutorial's commands, on the example project, print what it shows. Its slowdown is twentyfold
// and its last gate is on counts, so noise decides nothing.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { stepsOf } from "../support/manual.js";
import { Project, hasWeb, needs, sourceDir } from "../support/project.js";

needs("valgrind");
needs("HTML reports", hasWeb);

/** Without what differs from one time to the next: ids, figures, units and spacing. */
const outline = (text) =>
  text
    // A row leaves this out where relinking made no difference.
    .replace(/, \S+ as built/g, "")
    .replace(/\b[0-9a-f]{8}\b/g, "#")
    .replace(/(?<![/:]|code )\b\d[\d.]*(?: ?(?:[nµm]?s|MiB|[kM])\b)?/g, "#")
    .replace(/\s+/g, " ")
    .trim();

const printed = new Map();

test("the tutorial works, and shows real output", () => {
  const project = new Project();
  fs.cpSync(`${sourceDir}/docs/examples/project`, project.folder, { recursive: true });
  project.env.COLUMNS = "100";
  // The output names a function of the system's standard library, and conda has its own.
  if (process.env.CONDA_PREFIX)
    project.env.PATH = project.env.PATH.replaceAll(`${process.env.CONDA_PREFIX}/bin:`, "");
  for (const who of ["AUTHOR", "COMMITTER"]) {
    project.env[`GIT_${who}_NAME`] = "test";
    project.env[`GIT_${who}_EMAIL`] = "test@example.invalid";
  }
  const steps = stepsOf("docs/tutorial.md");
  assert.ok(steps.length > 10);
  for (const { command, shown } of steps) {
    const { stdout } = project.shell(`set +e; exec 2>&1; ${command}`);
    printed.set(command.split(";")[0], outline(stdout));
    for (const line of shown)
      assert.ok(outline(stdout).includes(outline(line)), `${line}\n${stdout}`);
  }
  assert.match(project.read(".benched/report/data/report.json"), /BM_parse/);
});

test("the README shows output of the same form, from another project", () => {
  const [{ shown }] = stepsOf("README.md");
  assert.ok(shown.length > 4);
  for (const line of shown) {
    const asInTutorial = line
      .replace("1 benchmark ", "2 benchmarks ")
      .replace("adler32/sse41/4096", "BM_parse/100")
      .replace("adler32_sse41", "count_words");
    assert.ok(printed.get("benched ab main").includes(outline(asInTutorial)), line);
  }
});
