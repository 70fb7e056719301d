// The everyday commands in awkward surroundings.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { test } from "node:test";
import { Project, buildDir, hasWeb, needs } from "../support/project.js";

needs("the sources of locales", fs.existsSync("/usr/share/i18n/locales/de_DE"));
needs("user namespaces", spawnSync("unshare", ["-rm", "true"]).status === 0);

function withTwoRuns(script, flags = "", prepare = () => {}) {
  const project = new Project();
  prepare(project);
  project.write("build/bench.script", script);
  fs.copyFileSync(`${buildDir}/tests/fixtures/scripted`, project.path("build/bench"));
  project.shell(`for i in 1 2; do benched run --quick --quiet ${flags}; done`);
  return project;
}

const readers = [
  "history",
  "show",
  "compare --fail-if 2.5%",
  "export --format csv",
  "report",
  "report --format json",
];

test("5,000 benchmarks in one executable, of which a long filter takes all but one", () => {
  const lines = Array.from(
    { length: 5000 },
    (_, i) => `BM_with_a_name_of_some_length/${i} time 5\n`,
  );
  const project = withTwoRuns(lines.join(""), "--isolation executable");
  project.benched("run", "--quick", "--isolation", "executable", "--exclude", "*/17/*");
  assert.match(project.benched("compare", "--fail-if", "1%"), /4,?999 benchmarks judged/);
  if (hasWeb) project.benched("report", "--format", "html", "--output", "site");
});

test("a German locale changes no number", () => {
  const project = withTwoRuns("a time 1234.5\n", "", (one) => {
    one.shell("localedef -i de_DE -f UTF-8 ./de_DE.UTF-8");
    Object.assign(one.env, { LOCPATH: one.folder, LC_ALL: "de_DE.UTF-8" });
  });
  assert.equal(project.shell("locale decimal_point").stdout, ",\n");
  assert.match(project.benched("show"), /1\.23 µs/);
  for (const command of readers)
    assert.equal(
      project.shell(`benched ${command}`).stdout,
      project.shell(`LC_ALL=C.UTF-8 benched ${command}`).stdout,
    );
});

test("a closed pipe is no error", () => {
  const project = withTwoRuns("a time 1\n");
  for (const command of [...readers, "run --quick", "--help"])
    project.shell(`exec 3> >(true); wait $!; benched ${command} >&3`);
});

test("a read-only store can be read, and a run is refused before it measures", () => {
  const project = withTwoRuns("a time 1\n");
  const readOnly = (command, expected) =>
    project.run(
      ["unshare", "-rm", "sh", "-c", `mount --bind -o ro .benched .benched && benched ${command}`],
      expected,
    );
  for (const command of [...readers, "store verify"]) readOnly(command, 0);
  const log = project.read("build/bench.log");
  assert.match(readOnly("run --quick", 5).stderr, /Read-only file system/);
  assert.equal(project.read("build/bench.log"), log);
});
