// The page of `benched explain`.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertAccessible, openPage } from "../support/browser.js";
import { Counted } from "../support/counted.js";
import { buildDir } from "../support/project.js";

test("one file shows what rose in a flame graph and a table, and names stay text", async (t) => {
  const project = new Counted();
  const name = "<img src=x>";
  project.shell(
    `cp ${buildDir}/benchmarks/slowdowns old; cp ${buildDir}/benchmarks/slowdowns-slow '${name}'`,
  );
  project.benched(
    "explain",
    "./old",
    `./${name}`,
    "-k",
    "quadratic",
    "-k",
    "lost",
    "-o",
    "out/x.html",
  );
  const page = await openPage(t, project.fileUrl("out/x.html"));
  const bar = (label) => page.locator(`g[name="${label}"] rect`);
  const redness = (label) =>
    bar(label).evaluate((rect) => {
      const [red, , blue] = getComputedStyle(rect).fill.match(/\d+/g).map(Number);
      return red - blue;
    });
  assert.ok((await redness("quadratic_loop")) > 100);
  assert.equal(await redness("checksum"), 0);
  assert.match(await page.locator("tbody tr").first().innerText(), /^quadratic_loop/);
  assert.equal(await page.locator("img").count(), 0);
  await assertAccessible(page);

  await page.getByLabel("Benchmark").selectOption(`${name}::request/lost_inline`);
  await bar("lost_inline").waitFor();
  await page.getByLabel("Widths of").selectOption("base");
  await bar("lost_inline").waitFor({ state: "detached" });
});
