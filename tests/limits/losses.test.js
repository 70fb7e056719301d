// No output costs a file, and no damage goes unseen.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { isSanitized, Project } from "../support/project.js";

function withHistory() {
  const project = new Project();
  project.record({ a: [100, 101, 102] });
  project.shell("cp run.json old.json");
  project.record({ a: [200, 201, 202] });
  const stored = `.benched/results/${fs.readdirSync(project.path(".benched/results")).at(-1)}`;
  return { project, stored };
}

test("an output never replaces an input, the config or a stored run", () => {
  const { project, stored } = withHistory();
  project.write("benched.toml", "machine = 'a'\n");
  project.shell(`ln -s run.json link.json; cp ${stored} .benched/results/copy.json`);
  const all = () => project.shell("find . -type f -exec sha256sum {} + | sort").stdout;
  const before = all();
  for (const command of [
    "compare old.json run.json -o run.json",
    "compare old.json run.json -o link.json",
    "compare old.json - -o run.json < run.json",
    "compare -o benched.toml",
    "report run.json -o ./run.json",
    "export run.json -o run.json",
    ...["compare", "changes", "report", "export"].map((name) => `${name} -o ${stored}`),
    "export -o .benched/results/copy.json",
  ])
    assert.match(project.shell(`benched ${command}`, 2).stderr, /--output would replace/, command);
  assert.equal(all(), before);
});

test("a report replaces its own files in a folder, and nobody else's", () => {
  const { project } = withHistory();
  for (const [format, name] of [
    ["markdown", "out/report.md"],
    ["json", "out/report.json"],
  ]) {
    project.benched("report", "--format", format, "-o", "out");
    project.record({ a: 1 });
    project.shell("rm out/.benched-*");
    project.benched("report", "--format", format, "-o", "out");
    project.write(name, "mine\n");
    assert.match(
      project.complaint(2, "report", "--format", format, "-o", "out"),
      /not a file that/,
    );
    assert.equal(project.read(name), "mine\n");
  }
});

test("-o - is standard output, and a write that fails leaves what was there", () => {
  const { project } = withHistory();
  for (const command of ["compare", "changes", "report"])
    JSON.parse(project.benched(command, "--format", "json", "-o", "-"));
  assert.ok(!project.has("-"));
  project.record(Object.fromEntries(Array.from({ length: 50 }, (_, index) => [`b${index}`, 1])));
  project.write("out/report.json", "earlier\n");
  const limited = "trap '' XFSZ; ulimit -f 1; benched";
  project.shell(`${limited} report -o out/report.json`, 5);
  project.shell(`${limited} compare -o out/new.json`, 5);
  assert.deepEqual(fs.readdirSync(project.path("out")), ["report.json"]);
  assert.equal(project.read("out/report.json"), "earlier\n");
});

test("a checksum shows any changed value, and survives another layout", () => {
  const { project, stored } = withHistory();
  const text = project.read(stored);
  const reverse = (_, value) =>
    value?.constructor === Object ? Object.fromEntries(Object.entries(value).reverse()) : value;
  project.write(stored, JSON.stringify(JSON.parse(text), reverse, 2));
  project.benched("store", "verify");
  for (const [from, to] of [
    ['"iterations":[10', '"iterations":[11'],
    ['"name":"bench"', '"name":"bunch"'],
  ]) {
    project.write(stored, text.replace(from, to));
    assert.match(project.complaint(2, "show"), /does not match its checksum/);
    project.complaint(2, "store", "verify");
  }
});

test("a run without a checksum must agree with its own samples", () => {
  const { project, stored } = withHistory();
  const run = project.json(stored);
  delete run.checksum;
  project.write(stored, JSON.stringify(run));
  project.benched("store", "verify");
  run.measurements[0].measures.time.stats.median = 200.5e-9;
  project.write(stored, JSON.stringify(run));
  assert.match(project.complaint(2, "show"), /the median of bench::a is .* its samples give/);
  project.complaint(2, "store", "verify");
});

test("a blank name is shown as none", () => {
  const project = new Project();
  project.record({ a: 1 }, "--subject-name", " ");
  assert.doesNotMatch(project.benched("show"), /Subject/);
});

test("running out of memory is an error and no crash", { skip: isSanitized }, () => {
  const project = new Project();
  project.write("wide.json", `[${"[],".repeat(20e6)}[]]`);
  const { stderr } = project.shell("ulimit -v 1048576; benched show wide.json", 5);
  assert.match(stderr, /not enough memory/);
});
