// The store that release 0.2.0 wrote: a recheck, counts, a retraction, a pair with placements and
// one with a shared core.
import assert from "node:assert/strict";
import { test } from "node:test";
import { withoutChecksum } from "../support/project.js";
import { assertNear, Released } from "../support/released.js";

const project = new Released("0.2.0");

function firstRow(expected, ...runs) {
  const { stdout } = project.run(["benched", "compare", ...runs, "--format=json"], expected);
  return JSON.parse(stdout).rows[0];
}

test("every field and sample of every document comes back, also once it is compacted", () => {
  const store = new Released("0.2.0");
  for (const place of ["8 documents and 0 archives", "0 documents and 1 archive"]) {
    assert.match(
      store.benched("store", "verify"),
      new RegExp(`^8 sound runs in ${place}; nothing`),
    );
    for (const document of store.documents)
      assert.deepEqual(store.ask("show", document.run_id), withoutChecksum(document));
    store.benched("compact", "--keep", "0");
  }
});

test("the retracted run is not the latest", () =>
  assert.match(project.ask("show", "latest").run_id, /^e09ca8ee/));

test("the recheck overrules the run's one sample", () => {
  const row = firstRow(1, "99f7adea", "e09ca8ee", "--fail-if=10%");
  assert.deepEqual([row.verdict, row.rechecked, row.pairs], ["regressed", true, 11]);
  assertNear(row.ratio, 1.199307);
});

test("code that only moved is still no change", () => {
  const row = firstRow(0, "66e9f100", "69b3db05");
  assert.deepEqual([row.verdict, row.ratio], ["placement", 1]);
  assertNear(row.ratio_as_built, 1 / 1.2 ** 3);
});

test("the pair from a shared core fails the gate that it was stored with", () => {
  const row = firstRow(1, "aa9d0c8e", "e8d34eae");
  assert.deepEqual([row.verdict, row.pairs], ["regressed", 36]);
  assertNear(row.ratio, 1.027167);
});
