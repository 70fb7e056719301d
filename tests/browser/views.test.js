import assert from "node:assert/strict";
import { test } from "node:test";
import { assertAccessible, openPage, settled } from "../support/browser.js";
import { Edited } from "../support/edited.js";
import { Project } from "../support/project.js";
import { press, rows, set, texts } from "../support/report.js";

const demo = new Project();
demo.benched("demo", "--output", "deep/prefix");
const url = `${await demo.serve(".")}deep/prefix/`;

for (const [colorScheme, width, address] of [
  ["light", 1280, url],
  ["dark", 360, demo.fileUrl("deep/prefix/index.html")],
]) {
  test(`every view is accessible and fits: ${colorScheme}, ${width} px`, async (t) => {
    const page = await openPage(t, address, { colorScheme, viewport: { width, height: 800 } });
    for (const [view, content] of [
      ["Overview", ".cards li"],
      ["Trend", "canvas"],
      ["Comparison", ".comparison tbody tr"],
      ["Scaling", "canvas"],
    ]) {
      await press(page, view);
      assert.ok((await page.locator(content).count()) > 3, view);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width, view);
      await assertAccessible(page);
    }
  });
}

test("the overview counts, ranks, searches and sorts, without loading a series", async (t) => {
  const page = await openPage(t, url);
  const loaded = await page.evaluate(() => performance.getEntries().map(({ name }) => name));
  assert.deepEqual(
    loaded.filter((name) => name.includes("series")),
    [],
  );
  assert.deepEqual(await texts(page, ".tiles strong"), ["24", "180", "5", "7"]);
  const [first] = await texts(page, ".cards li");
  assert.match(first, /^BM_validate_utf8 \+8\d\.\d% regressed .*ci-arm.* Drop the NEON path/);
  await press(page, "Change");
  assert.equal((await rows(page, ".index"))[0][0], "BM_escape_string");
  await page.getByRole("searchbox").fill("PARSE size");
  await press(page, "Latest");
  await press(page, "Latest");
  assert.deepEqual(
    await texts(page, ".index tbody th"),
    [524288, 65536, 8192, 1024].map((size) => `BM_parse/size:${size}`),
  );
});

test("the standalone page keeps its state in the URL", async (t) => {
  const page = await openPage(t, demo.fileUrl("deep/prefix/index.html"));
  await press(page, "laptop");
  await page.getByRole("link", { name: "BM_merge_patch" }).last().press("Enter");
  await settled(page);
  await page.getByLabel("Metric").selectOption("peak_memory.max");
  await page.reload();
  await settled(page);
  assert.deepEqual(await texts(page, "figcaption strong"), ["BM_merge_patch"]);
  assert.match((await rows(page))[0].at(-1), /MiB$/);
  assert.equal((await texts(page, ".legend button")).length, 5);
  await page.goBack();
  await page.goBack();
  await page.locator(".tiles").waitFor();
  assert.deepEqual((await texts(page, ".tiles strong")).slice(0, 3), ["24", "150", "4"]);
});

test("the comparison agrees with benched compare, for any two runs", async (t) => {
  const store = ["--results-dir", "deep/prefix/results", "--machine", "ci-small"];
  const runs = demo.ask("history", "--all", ...store);
  const percent = (ratio) => {
    const size = Math.abs(100 * ratio - 100).toFixed(1);
    return `${size === "0.0" ? "" : ratio > 1 ? "+" : "-"}${size}%`;
  };
  demo.benched("report", ...store, "--output", "exact");
  const page = await openPage(t, `${demo.fileUrl("exact/index.html")}?view=comparison`);
  // Intervals from the history, across a step, and from samples alone.
  for (const [base, head, metric, significant] of [
    [28, 29, "median", null],
    [28, 29, "bytes_per_second", "true"],
    [10, 27, "median", "true"],
    [10, 27, "ops", null],
    [0, 1, "median", "true"],
  ]) {
    if (base !== 28)
      await set(page, { base: runs[base].run_id, head: runs[head].run_id.slice(0, 8) });
    await set(page, { metric, significant });
    const [, ...command] = (await texts(page, ".command"))[0].split(" ");
    assert.deepEqual(
      command.slice(1, 3),
      [base, head].map((run) => runs[run].run_id.slice(0, 8)),
    );
    assert.deepEqual(
      (await rows(page)).map((cells) => [cells[0], cells[1], cells[2], cells[5]]).sort(),
      demo
        .ask(...command, ...store)
        .rows.map(({ id, ratio, verdict, interval }) => [
          id.split("::")[1],
          percent(ratio),
          verdict === "inconclusive" ? "no clear change" : verdict,
          interval.map(percent).join(" to "),
        ])
        .sort(),
    );
  }
});

test("the comparison takes what a run measured again, as compare does", async (t) => {
  const project = new Edited();
  project.commit("Start");
  project.quick();
  project.setMachine(1.3, 1);
  project.edit(101);
  project.quick();
  project.benched("report", "--view", "comparison", "--output", "site");
  const page = await openPage(t, project.fileUrl("site/index.html"));
  const [, , verdict, , , , note] = (await rows(page)).find(([name]) => name.includes("parse"));
  assert.deepEqual([verdict, note], ["unchanged", "measured again"]);
});

test("the comparison has a section for each context, and warns across them", async (t) => {
  const page = await openPage(t, `${url}?view=comparison&toolchain=clang`);
  assert.deepEqual(await texts(page, "h2"), ["laptop · clang 19", "workstation · clang 19"]);
  await page.getByLabel("Head").selectOption({ index: 1 });
  await page.getByLabel("Base").selectOption({ index: 2 });
  await settled(page);
  assert.deepEqual(await texts(page, "h2"), ["workstation · clang 19"]);
  assert.match((await texts(page, ".remark"))[0], /differ in machine or toolchain/);
  assert.equal((await rows(page))[0][2], "improved");
});

test("scaling has a line for each variant, with the benchmark's fit or an estimate", async (t) => {
  const page = await openPage(t, `${url}?view=scaling&machine=server&benchmark=BM_lookup`);
  assert.deepEqual(await texts(page, ".legend button"), ["hashed", "sorted"]);
  assert.deepEqual(
    (await rows(page)).map((cells) => cells[1]),
    ["O(1)", "O(log N)"],
  );
  await set(page, { benchmark: "BM_merge_patch" });
  assert.match((await texts(page, ".notice"))[0], /numeric parameter/);

  const project = new Project();
  const cases = [8, 64, 512].flatMap((n) =>
    [1, 2].map((k) => [`BM_mul/n:${n}/k:${k}`, 3 * k * n * n]),
  );
  project.record(Object.fromEntries(cases));
  project.benched("report", "--view", "scaling", "--output", "site");
  const plain = await openPage(t, project.fileUrl("site/index.html"));
  assert.deepEqual((await rows(plain))[1], ["k:2", "O(N²) estimated", "6.00 ns", "0.0%"]);
  await plain.getByLabel("Parameter").selectOption("k");
  assert.deepEqual(await texts(plain, ".legend button"), ["n:8", "n:64", "n:512"]);
});
