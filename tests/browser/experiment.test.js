// comparison.html, as an experiment writes it and a browser opens it from disk.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertAccessible, openPage, settled } from "../support/browser.js";
import { Lab, phaseScript } from "../support/experiment.js";
import { rows, texts } from "../support/report.js";

const odd = "</script><img src=x onerror=alert(1)>{{script}}";
const lab = new Lab(
  `runs = [{ name = "main", command = "sh a.sh", rounds = 3 }, { name = "${odd}", command = "sh b.sh", rounds = 3 }]`,
);
lab.write(
  "a.sh",
  phaseScript([
    ["load", 1, 0, 25],
    ["solve", 1, 25, 75],
  ]) + "sleep 0.5",
);
lab.write(
  "b.sh",
  phaseScript([
    ["load", 1, 0, 5],
    ["solve", 1, 5, 75],
  ]) + "dd if=/dev/zero bs=30M count=1 2>/dev/null | sleep 1",
);
lab.conduct();

const specs = (page) =>
  page
    .locator("benched-chart")
    .evaluateAll((charts) =>
      charts.map(({ spec }) => ({ ranges: spec.ranges, shaded: spec.shaded })),
    );

test("it has totals, phases with the fastest marked, and timelines on common axes", async (t) => {
  const page = await openPage(t, lab.fileUrl("out/comparison.html"));
  const totals = await rows(page, 'table[aria-label="Totals"]');
  assert.ok(
    totals.some(([name]) => name.includes("peak_memory")),
    String(totals),
  );
  const phases = await rows(page, 'table[aria-label="Phases"]');
  assert.deepEqual(
    phases.map((cells) => cells.findIndex((cell) => cell.includes("fastest"))),
    [1, 2],
  );
  assert.ok((await texts(page, ".cards li"))[1].includes(odd));
  assert.equal(await page.locator("img").count(), 0);

  await page.locator("#phase").selectOption("solve");
  await settled(page);
  const [first, second] = await specs(page);
  assert.ok(first.ranges);
  assert.deepEqual(first.ranges, second.ranges);
  const lengths = ({ shaded }) => shaded.map(([start, end]) => (end - start).toFixed(2));
  assert.deepEqual([lengths(first), lengths(second)], [["0.50"], ["0.25"]]);
  await assertAccessible(page);
});

test("the page of a failed experiment says why, and shows what there is", async (t) => {
  const failed = new Lab(
    'runs = [{ name = "a", command = "true" }, { name = "b", command = "false" }]',
  );
  failed.conduct([], 4);
  const page = await openPage(t, failed.fileUrl("out/comparison.html"), {
    viewport: { width: 375, height: 700 },
  });
  assert.match(await page.getByRole("alert").textContent(), /the run 'b' failed/);
  assert.equal(await page.locator(".cards li").count(), 2);
  await assertAccessible(page);
});

test("the page has the terminal's warnings", async (t) => {
  const lab = new Lab('runs = [{ name = "a", command = "true" }]');
  const { warnings } = JSON.parse(lab.conduct(["--format=json"]).stdout);
  const page = await openPage(t, lab.fileUrl("out/comparison.html"));
  const shown = await texts(page, ".remark.message");
  assert.ok(shown.some((text) => text.includes("No memory samples for a")));
  for (const warning of warnings) assert.ok(shown.includes(`Warning: ${warning}`));
});
