import assert from "node:assert/strict";
import { test } from "node:test";
import { assertAccessible, openPage } from "../support/browser.js";
import { Project } from "../support/project.js";
import { accents, pixels, rows, set, texts, walk } from "../support/report.js";

const reason = "Checks <img src=x> now";

const project = new Project();
for (let i = 0; i < 9; i++) {
  const times = {
    BM_stands: i < 3 ? 100 : 150,
    BM_recovered: i >= 3 && i < 6 ? 200 : 100,
    BM_accepted: i < 5 ? 100 : 120,
  };
  project.record(times, "--subject-revision", String(i).repeat(40));
}
project.benched("accept", "55555555", "--benchmark", "BM_accepted", "--reason", reason);
project.benched("report", "--output", "site");
const url = project.fileUrl("site/index.html");

test("the overview lists the unfixed regressions, and why others were accepted", async (t) => {
  const page = await openPage(t, url);
  assert.deepEqual(await rows(page, '[aria-label="Unfixed regressions"]'), [
    ["BM_stands", "+50.0% regressed", "100 ns → 150 ns", "33333333"],
  ]);
  assert.deepEqual(await texts(page, ".findings li"), [`55555555 ${reason} BM_accepted`]);
  await assertAccessible(page);
  await set(page, { benchmark: "BM_recovered" });
  assert.ok(!(await texts(page, "h2")).includes("Unfixed regressions"));
});

test("a trend marks its changes, in the chart and in words", async (t) => {
  const page = await openPage(t, `${url}?view=trend&benchmark=BM_recovered`);
  assert.deepEqual(await texts(page, ".findings li"), [
    "-50.0% improved 66666666",
    "+100.0% regressed 33333333 recovered since",
  ]);
  const marked = (await walk(page, 9)).map((text) => /regressed|improved/.test(text));
  assert.deepEqual(
    marked.flatMap((is, i) => (is ? [i] : [])),
    [3, 6],
  );
  await assertAccessible(page);
  await set(page, { benchmark: "BM_accepted" });
  assert.match((await walk(page, 6))[5], /accepted: Checks <img src=x> now/);

  const inked = await pixels(page, accents.light, [60, 255]);
  await page.evaluate(() => {
    const chart = document
      .querySelector("benched-report")
      .shadowRoot.querySelector("benched-chart");
    chart.spec = { ...chart.spec, lines: chart.spec.lines.map((line) => ({ ...line, flags: [] })) };
    return chart.updateComplete;
  });
  assert.ok(inked > (await pixels(page, accents.light, [60, 255])));
});
