// What the HTML report of 1,000 runs of 300 benchmarks costs a browser, beside the same report in one
// file. Each trial has a fresh browser profile.
import fs from "node:fs";
import path from "node:path";

const build = path.resolve(process.argv[2]);
process.env.TEST_PROGRAM = path.join(build, "benched");
const { Project, findProgram, requirePackage } = await import("../tests/support/project.js");
const { chromium } = requirePackage("playwright-core");
const browser = await chromium.launch({ executablePath: findProgram("chromium") });

/** In the page: sets an attribute if one is given, and returns when the result is on the screen. */
async function shown([name, value] = []) {
  const frame = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  const report = document.querySelector("benched-report");
  const start = name ? performance.now() : 0;
  if (name) report.setAttribute(name, value);
  do await frame();
  while (report.getAttribute("aria-busy") !== "false");
  if (!report.shadowRoot.querySelector("tbody tr")) throw new Error("the view is empty");
  return performance.now() - start;
}

async function trial(url) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 900 } });
  await page.goto(url);
  const usable = await page.evaluate(shown);
  const bytes = await page.evaluate(() =>
    performance.getEntries().reduce((sum, entry) => sum + (entry.decodedBodySize ?? 0), 0),
  );
  const comparison = await page.evaluate(shown, ["view", "comparison"]);
  await page.evaluate(shown, ["benchmark", "BM_family_0/size:8"]);
  await page.evaluate(shown, ["view", "trend"]);
  // None of these has been loaded before.
  const switches = { single: [], family: [] };
  for (let i = 2; i < 48; i += 4) {
    switches.single.push(await page.evaluate(shown, ["benchmark", `BM_family_${i}/size:32`]));
    switches.family.push(await page.evaluate(shown, ["benchmark", `BM_family_${i + 2}`]));
  }
  await page.close();
  return { usable, bytes, comparison, ...switches };
}

async function measure(title, url) {
  const trials = [];
  for (let i = 0; i < 5; i++) trials.push(await trial(url));
  const figure = (key) => {
    const values = trials.flatMap((one) => one[key]).sort((a, b) => a - b);
    return `${values[values.length >> 1].toFixed(0)} (${values.at(-1).toFixed(0)}) ms`;
  };
  console.log(
    `${title}: ${(trials[0].bytes / 1000).toFixed(0)} KB, usable ${figure("usable")},`,
    `benchmark ${figure("single")}, family ${figure("family")}, comparison ${figure("comparison")}`,
  );
}

console.log("Times are the median (and the worst).");
for (const machines of [1, 5]) {
  const project = new Project();
  project.run([path.join(build, "benchmarks/reference_store"), "store", "1000", String(machines)]);
  project.benched("report", "--results-dir", "store", "--format", "html", "--output", "site");
  const url = await project.serve("site");
  await measure(`${machines} machines`, url);
  if (machines > 1) continue;
  await measure("from disk", project.fileUrl("site/index.html"));
  project.benched("report", "--results-dir", "store", "--output", "site/data/report.json");
  await measure("in one file", url);
  console.log(`script: ${fs.statSync(project.path("site/assets/benched.js")).size} bytes`);
}
await browser.close();
