import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { assertAccessible, openPage } from "../support/browser.js";
import { Project } from "../support/project.js";
import { accents, pixels, press, rows, set, texts, tooltip, walk } from "../support/report.js";

const valueIn = (text) => Number(/([\d.]+) ns/.exec(text)[1]);

/** Each run is [times, version]; each has a commit of its own. */
function history(runs) {
  const project = new Project();
  project.write("benched.toml", '[subject]\nrepository = "git@example.com:us/lib.git"');
  runs.forEach(([times, version = "1.0"], i) => {
    project.record(times, "--subject-version", version, "--subject-revision", String(i).repeat(40));
  });
  return project;
}

function trendOf(project) {
  project.benched("report", "--view", "trend", "--output", "site");
  return project.fileUrl("site/index.html");
}

const family = trendOf(
  history(
    [100, 110, 120, 130, 123.4567].map((time) => [
      { "BM_a/1": [time - 9, time, time + 9], "BM_a/2": 300 },
    ]),
  ),
);

test("a family has one chart with a band, and a table of exact values", async (t) => {
  const page = await openPage(t, family);
  assert.deepEqual(await texts(page, "figcaption strong"), ["BM_a"]);
  assert.deepEqual(await texts(page, ".legend button"), ["1", "2"]);
  assert.deepEqual((await rows(page))[0], [
    "44444444",
    "2026-01-05 00:00",
    "123.457 ns",
    "300.000 ns",
  ]);
  assert.ok((await pixels(page, accents.light)) > 300);
  assert.ok((await pixels(page, accents.light, [30, 50])) > 10_000);
  const markers = await page
    .locator(".legend path + path")
    .evaluateAll((all) => all.map((one) => one.getAttribute("d")));
  assert.notEqual(markers[0], markers[1]);
  await press(page, "1");
  assert.equal(await pixels(page, accents.light), 0);
});

test("the tooltip has the commit, the date and a link, by mouse and by keyboard", async (t) => {
  const page = await openPage(t, family);
  const { x, y, width, height } = await page.locator(".u-over").boundingBox();
  await page.mouse.click(x + width / 2, y + height - 20);
  await page.mouse.move(x + width - 5, y + 5);
  assert.match(await tooltip(page), /120.0 ns 111 ns to 129 ns 22222222 2026-01-03 00:00 UTC/);
  await assertAccessible(page);
  await page.keyboard.press("ArrowLeft");
  await page.keyboard.press("ArrowDown");
  assert.match(await tooltip(page), /300.0 ns 11111111/);
  await page.keyboard.press("Tab");
  const href = await page.locator(".tooltip a:focus").getAttribute("href");
  assert.equal(href, `https://example.com/us/lib/commit/${"1".repeat(40)}`);
  await page.keyboard.press("Escape");
  assert.equal(await tooltip(page), "");
});

test("dragging, buttons and keys zoom", async (t) => {
  const page = await openPage(t, family);
  const { x, y, width, height } = await page.locator(".u-over").boundingBox();
  const leftmost = async () => {
    await page.mouse.move(x + 3, y + height - 9, { steps: 2 });
    return valueIn(await tooltip(page));
  };
  assert.equal(await leftmost(), 100);
  await page.mouse.move(x + 0.4 * width, y + 50);
  await page.mouse.down();
  await page.mouse.move(x + 0.9 * width, y + 50, { steps: 5 });
  await page.mouse.up();
  assert.equal(await leftmost(), 120);
  await press(page, "Reset zoom");
  assert.equal(await leftmost(), 100);
  await page.locator(".canvas").focus();
  await page.keyboard.press("Escape");
  await page.keyboard.press("+");
  await page.keyboard.press("+");
  assert.ok((await leftmost()) > 120);
});

test("the log scale spaces equal ratios equally", async (t) => {
  const page = await openPage(t, trendOf(history([[{ a: 10 }], [{ a: 30 }], [{ a: 90 }]])));
  const steps = async () => {
    const heights = [];
    await page.locator(".canvas").focus();
    for (const key of ["Home", "ArrowRight", "ArrowRight"]) {
      await page.keyboard.press(key);
      heights.push(
        await page
          .locator(".spot")
          .evaluate((spot) => parseFloat(spot.style.getPropertyValue("--y"))),
      );
    }
    return ((heights[1] - heights[2]) / (heights[0] - heights[1])).toFixed(1);
  };
  assert.equal(await steps(), "3.0");
  await page.getByLabel("Scale").selectOption("log");
  assert.equal(await steps(), "1.0");
});

test("releases are in version order by default, and x-axis changes that", async (t) => {
  const versions = ["1.10", "1.9", "v2.0.0", "1.10rc1", "1.10.1"];
  const page = await openPage(t, trendOf(history(versions.map((one, i) => [{ a: 10 + i }, one]))));
  assert.equal(await page.getByLabel("X axis").inputValue(), "version");
  assert.deepEqual((await walk(page, 5)).map(valueIn), [11, 13, 10, 14, 12]);
  for (const axis of ["commit", "time"]) {
    await set(page, { "x-axis": axis });
    assert.deepEqual((await walk(page, 5)).map(valueIn), [10, 11, 12, 13, 14]);
  }
  assert.equal(await (await openPage(t, family)).getByLabel("X axis").inputValue(), "commit");
});

test("quick runs stay out of a series that has full ones", async (t) => {
  const project = history([[{ a: 10 }], [{ a: 11 }], [{ a: 99, b: 5 }], [{ a: 98, b: 6 }]]);
  for (const name of fs.readdirSync(project.path(".benched/results")).sort().slice(2)) {
    const file = `.benched/results/${name}`;
    const run = project.json(file);
    project.write(
      file,
      JSON.stringify({ ...run, mode: { ...run.mode, quick: true }, checksum: undefined }),
    );
  }
  const page = await openPage(t, trendOf(project));
  const values = (await rows(page)).map((cells) => valueIn(cells[2]));
  assert.deepEqual(values, [11, 10, 6, 5]);
});

test("a lone run has bars on either scale, and says which run it is", async (t) => {
  const page = await openPage(t, trendOf(history([[{ "BM_a/1": 10, "BM_a/2": 320 }, "3.1"]])));
  const shortest = () =>
    page
      .locator(".share")
      .first()
      .evaluate((bar) => parseFloat(bar.style.width));
  assert.equal(Math.round(await shortest()), 3);
  await set(page, { scale: "log" });
  assert.equal(Math.round(await shortest()), 17);
  assert.match((await texts(page, "figure"))[0], /00000000.*2026-01-01.*3\.1/);
});

test("without versions there is no version axis to hide runs on", async (t) => {
  const project = new Project();
  for (const time of [100, 110, 120]) project.record({ BM_a: time });
  const page = await openPage(t, trendOf(project));
  await set(page, { "x-axis": "version" });
  assert.deepEqual(await texts(page, "#x-axis option"), ["Commit", "Time"]);
  assert.deepEqual((await walk(page, 3)).map(valueIn), [100, 110, 120]);
});
