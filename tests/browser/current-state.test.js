// A view shows the run, the commit and the state that it says it does.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { openPage } from "../support/browser.js";
import { Project, scripted } from "../support/project.js";
import { press, rows, set, texts, walk } from "../support/report.js";

function openReport(t, project, query = "") {
  project.benched("report", "--output", "site");
  return openPage(t, `${project.fileUrl("site/index.html")}?${query}`);
}

const commit = (number) => ["--subject-revision", number.toString(16).repeat(40)];

function recordWithFit(project, power, bigO, ...flags) {
  const shared = { family_index: 0, time_unit: "ns", iterations: 1, run_type: "iteration" };
  const benchmarks = [8, 64, 512].map((size) => ({
    ...shared,
    name: `BM_a/${size}`,
    real_time: size ** power,
    cpu_time: size ** power,
  }));
  benchmarks.push({
    ...shared,
    name: "BM_a_BigO",
    run_name: "BM_a",
    run_type: "aggregate",
    aggregate_name: "BigO",
    big_o: bigO,
    real_coefficient: 1,
    cpu_coefficient: 1,
  });
  project.write(
    "run.json",
    JSON.stringify({
      context: { date: `2026-01-0${power}T00:00:00Z`, executable: "bench" },
      benchmarks,
    }),
  );
  project.benched("import", "run.json", ...flags);
}

test("scaling shows the fit of the run that it draws, not that of a newer branch", async (t) => {
  const project = new Project();
  recordWithFit(project, 1, "N", "--subject-revision", project.commit("Start"), "--branch=main");
  project.shell("git checkout -qb topic");
  recordWithFit(
    project,
    2,
    "N^2",
    "--subject-revision",
    project.commit("Square"),
    "--branch=topic",
  );
  project.shell("git checkout -qf main");
  const page = await openReport(t, project, "view=scaling");
  assert.equal((await rows(page))[0][1], "O(N)");
});

test("sizes that were measured in separate runs of one commit make one line", async (t) => {
  const project = new Project();
  project.record({ "BM_a/8": 1, "BM_a/64": 1 }, ...commit(1));
  for (const size of [8, 64, 512]) project.record({ [`BM_a/${size}`]: size }, ...commit(2));
  const page = await openReport(t, project, "view=scaling");
  assert.equal((await rows(page))[0][1], "O(N) estimated");
});

const stepped = new Project();
stepped.write("benched.toml", 'subject.repository = "https://example.invalid/lib"\n');
for (let i = 0; i < 12; i++) {
  const [small, large] = i < 5 ? [100, 100_000] : [120, 100_000_000];
  stepped.record(
    { "BM_a/8": small, "BM_a/64": large },
    ...commit(i),
    "--subject-version",
    `1.${i >> 2}`,
  );
}

test("on the version axis, a regression links to its own commit", async (t) => {
  const page = await openReport(t, stepped, "view=trend&x-axis=version");
  await walk(page, 2);
  assert.deepEqual(await texts(page, ".tooltip a"), ["55555555"]);
});

test("a family's mark is its largest step, and a log axis changes its unit", async (t) => {
  const page = await openReport(t, stepped);
  await page.evaluate(() => {
    const { fillText } = CanvasRenderingContext2D.prototype;
    window.written = new Set();
    CanvasRenderingContext2D.prototype.fillText = function (text, ...place) {
      window.written.add(text);
      fillText.call(this, text, ...place);
    };
  });
  const written = () => page.evaluate(() => [...window.written].map(String));
  await press(page, "Trend");
  await page.waitForFunction(() => window.written.size > 3);
  assert.deepEqual(
    (await written()).filter((text) => text.endsWith("%")),
    ["+99900%"],
  );
  await page.evaluate(() => window.written.clear());
  await set(page, { benchmark: "BM_a/64" });
  await page.waitForFunction(() => window.written.has("100 ms") && window.written.has("100 µs"));
});

test("the top cards have only changes that still stand, and a short history is called so", async (t) => {
  const project = new Project();
  const record = (i) =>
    project.record(
      {
        BM_stays: i < 4 ? 100 : 150,
        BM_heals: i >= 4 && i < 8 ? 300 : 100,
        ...(i < 8 && { BM_goes: i < 4 ? 100 : 200 }),
      },
      ...commit(i),
    );
  for (let i = 0; i < 5; i++) record(i);
  const early = await openReport(t, project, "benchmark=BM_heals");
  assert.doesNotMatch((await texts(early, ".view")).join(), /There is no change/);
  const short = new Project();
  for (const i of [1, 2]) short.record({ BM_a: 100 * i }, ...commit(i));
  assert.match((await texts(await openReport(t, short), ".view")).join(), /too short to tell/);

  for (let i = 5; i < 13; i++) record(i);
  const cards = await texts(await openReport(t, project), ".cards li");
  assert.deepEqual(
    cards.filter((card) => card.includes("regressed")).map((card) => card.split(" ")[0]),
    ["BM_stays"],
  );
});

test("rankings outlast a rival that was measured alone, and say why a metric has none", async (t) => {
  const project = new Project();
  project.write("bench.script", "BM_find/hashed time 100\nBM_find/sorted time 200\n");
  fs.copyFileSync(scripted, project.path("bench"));
  for (const selection of ["BM_find", "sorted"]) {
    project.commit(selection);
    project.benched("run", "./bench", "--no-build", "--rounds=1", "-k", selection);
  }
  const page = await openReport(t, project);
  for (const metric of ["median", "ops"]) {
    await set(page, { metric });
    assert.match(
      (await rows(page, ".ranking"))[0][1],
      /^1\. hashed 1\.00× 2\. sorted 2\.00× not all measured at the same commit$/,
    );
  }
  const counted = new Project();
  counted.write("r.csv", "name,hits\nBM_find/hashed,1\nBM_find/sorted,2\n");
  counted.benched("import", "r.csv");
  assert.match(
    (await texts(await openReport(t, counted), ".view")).join(),
    /none for hits, since the config does not say/,
  );
});
