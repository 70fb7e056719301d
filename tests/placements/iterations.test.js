// What a pair costs.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { buildDir, needs, Project } from "../support/project.js";

const bench = `${buildDir}/tests/fixtures/counted_1.9.5`;
needs("Google Benchmark 1.9.5", fs.existsSync(bench));

test("from library 1.8 on, the search for an iteration count is not repeated", () => {
  const project = new Project();
  const log = project.complaint(
    0,
    "ab",
    bench,
    bench,
    "--benchmark=*::manual/*",
    "--min-time=0.1",
    "-v",
  );
  const times = [...log.matchAll(/--benchmark_min_time=(\S+)/g)].map(([, time]) => time);
  assert.deepEqual(times.slice(0, 2), ["0.1", "0.1"]);
  assert.deepEqual(new Set(times.slice(2)), new Set(["11x"]));
});
