// Pages in a real Chromium, which fail a test by logging an error or by asking another host.
import assert from "node:assert/strict";
import { after } from "node:test";
import { needs, needsPackage } from "./project.js";

const executablePath = needs("chromium");
const { chromium } = needsPackage("playwright-core");
const axe = needsPackage("axe-core");

const browser = await chromium.launch({ executablePath });
after(() => browser.close());

/** Until every component on the page has drawn its view, or has said why it cannot. */
export async function settled(page) {
  await page.waitForFunction(() =>
    [...document.querySelectorAll("benched-report, benched-experiment")].every(
      (one) => !one.isUpdatePending && one.getAttribute("aria-busy") === "false",
    ),
  );
}

/** `options` are Playwright's for a context, and `allowed`, a pattern for expected errors. */
export async function openPage(test, url, { allowed = /$^/, ...options } = {}) {
  const context = await browser.newContext({ viewport: { width: 1280, height: 900 }, ...options });
  const problems = [];
  await context.route(
    (address) => address.protocol.startsWith("http") && address.hostname !== "127.0.0.1",
    (route) => {
      problems.push(`outside request: ${route.request().url()}`);
      return route.abort();
    },
  );
  const page = await context.newPage();
  page.setDefaultTimeout(20_000);
  page.on("pageerror", (error) => problems.push(String(error)));
  page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  test.after(async () => {
    await context.close();
    assert.deepEqual(
      problems.filter((problem) => !allowed.test(problem)),
      [],
    );
  });
  await page.goto(url);
  await settled(page);
  return page;
}

/** No serious or critical axe-core finding within `selector`. */
export async function assertAccessible(page, selector = "html") {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(
    (within) => window.axe.run(within, { preload: false }),
    selector,
  );
  const serious = violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`);
  assert.deepEqual(serious, []);
}
