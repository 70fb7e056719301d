import assert from "node:assert/strict";
import { test } from "node:test";
import { Edited } from "../support/edited.js";
import { Project } from "../support/project.js";

test("labels show in tables, summaries and reports, and so does a change of one", () => {
  const project = new Edited();
  project.edit(100, "urls (47 %)");
  project.quick();
  project.benched("pin");
  assert.match(project.benched("report"), /urls \(47 %\)/);
  project.edit(150, "<b>urls (48 %)");
  const changed = /urls \(48 %\) \(the label was 'urls \(47 %\)'/;
  assert.match(project.quick().split("Slower")[1], changed);
  for (const words of [
    ["compare"],
    ["ab"],
    ["report"],
    ["compare", "--format=markdown"],
    ["report", "--format=markdown"],
  ]) {
    const text = project.benched(...words);
    assert.match(text, changed);
    assert.equal(text.includes("<b>"), words.length === 1);
  }
  const { row } = project.judged(0, "compare");
  assert.deepEqual([row.label, row.base_label], ["<b>urls (48 %)", "urls (47 %)"]);
});

test("a table drops the start that all names share, and so keeps its columns", () => {
  const project = new Project();
  const times = (factor) =>
    Object.fromEntries(
      ["1", "22"].map((end) => [
        `BM_decompress_flat_buffers/${end}`,
        [100, 101, 102].map((time) => time * factor),
      ]),
    );
  project.record(times(1));
  project.record(times(2));
  project.env.COLUMNS = "80";
  const text = project.benched("compare");
  assert.match(
    text,
    /Each name starts with bench::BM_decompress_flat_buffers\/\nBenchmark +Base +Head +Change +Interval/,
  );
  assert.match(text, /^22 +101 ns +202 ns/m);
  assert.ok(text.split("\n").every((line) => line.length <= 80));
});
