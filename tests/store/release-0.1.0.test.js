// The store that release 0.1.0 wrote.
import assert from "node:assert/strict";
import { test } from "node:test";
import { program } from "../support/project.js";
import { assertNear, Released } from "../support/released.js";

const parse = "bench::BM_parse/100/iterations:1/manual_time";

function assertWhole(project) {
  assert.equal(project.documents.length, 19);
  for (const document of project.documents)
    assert.deepEqual(project.ask("show", document.run_id), document);
}

const project = new Released("0.1.0");

test("nothing in it is damaged", () =>
  assert.match(
    project.benched("store", "verify"),
    /^19 sound runs in 4 documents and 1 archive; nothing is damaged/,
  ));

test("every run is listed in order, without a warning", () => {
  const { stdout, stderr } = project.run([program, "history", "--all", "--format", "json"]);
  const measured = (ids) => ids.split(" ").map((id) => `${id} ordinary measured success`);
  assert.equal(stderr, "");
  assert.deepEqual(
    JSON.parse(stdout).map(
      (run) => `${run.run_id.slice(0, 8)} ${run.kind} ${run.origin} ${run.status}`,
    ),
    [
      "29d175e6 ordinary imported success",
      ...measured("693ca9ee dd358947 0e5c854c d5b9e271 8f0d527f 22372abc"),
      "f33f7225 ordinary measured failed",
      ...measured("2157cae0 5cf152b8 09d0415b 5b9d4477 c8325101 143d1e57"),
      "34f2102c paired measured success",
      "f86d74e9 paired measured success",
      "3cac59f0 accepted measured success",
      ...measured("e2aaa075 b59f995c"),
    ],
  );
});

test("every field and sample of every document comes back", () => assertWhole(project));

test("they still do once this version has compacted it", () => {
  const compacted = new Released("0.1.0");
  compacted.benched("compact", "--keep", "0");
  assert.match(compacted.benched("store", "verify"), /^19 sound runs in 0 documents and 1 archive/);
  assertWhole(compacted);
});

test("selectors find the archived runs: the imported, a labelled and the failed one", () => {
  const imported = project.ask("show", "--machine", "lab-0");
  assert.equal(imported.provenance.source, "earlier.json");
  assert.deepEqual(imported.measurements[0].measures.time.samples, [90e-9, 94e-9]);
  const [, lookup] = project.ask("show", "tier=nightly").measurements;
  assert.deepEqual(lookup.measures.misses.samples, [7, 7, 7]);
  const [, failed] = project.ask("show", "--status", "failed").measurements;
  assert.deepEqual([failed.status, failed.message], ["error", "it went wrong"]);
});

test("the pair, half of it archived, fails the gate that it was stored with", () => {
  const { stdout } = project.run([program, "compare", "34f2102c", "f86d74e9", "--format=json"], 1);
  const { rows } = JSON.parse(stdout);
  assert.deepEqual(
    rows.map((row) => [row.id, row.verdict, row.pairs, row.note]),
    [[parse, "regressed", 18, "fails median:5%"]],
  );
  assertNear(rows[0].ratio, 1.498449);
  assertNear(rows[0].interval[0], 1.481827);
  assertNear(rows[0].interval[1], 1.515258);
});

test("the accepted step passes the gate, and only through its record", () => {
  const steps = project.ask("changes", "--fail-if", "5%");
  assert.deepEqual(
    steps.map((step) => [step.id, step.run_id.slice(0, 8), step.accepted, step.reason]),
    [[parse, "2157cae0", true, "Bounds are checked now"]],
  );
  assertNear(steps[0].before, 100e-9);
  assertNear(steps[0].after, 150e-9);

  const without = new Released("0.1.0");
  without.shell("rm results/*_accepted_*.json");
  without.complaint(1, "changes", "--fail-if", "5%");
});

test("the experiment compares again, from its folder and from the store", () => {
  const { title, runs } = project.ask("experiment", "compare", "experiment");
  assert.equal(title, "solver");
  assert.deepEqual(
    runs.map((run) => [run.name, run.run_id.slice(0, 8), run.benchmark, run.phases.solve.mean]),
    [
      ["main", "e2aaa075", "experiment::solver/size:16", 0.5],
      ["faster", "b59f995c", "experiment::solver/size:16", 0.25],
    ],
  );
  const [row] = project.ask(
    "compare",
    "run=main",
    "run=faster",
    "--metric",
    "phase_solve_mean",
  ).rows;
  assert.deepEqual([row.base, row.head], [0.5, 0.25]);
});
