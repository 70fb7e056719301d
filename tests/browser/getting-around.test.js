import assert from "node:assert/strict";
import { test } from "node:test";
import { openPage, settled } from "../support/browser.js";
import { Project } from "../support/project.js";
import { press, rows, texts, tooltip } from "../support/report.js";

const demo = new Project();
demo.benched("demo", "--output", "site");
const url = await demo.serve("site");
const phone = { viewport: { width: 390, height: 800 }, hasTouch: true, isMobile: true };

const zoomOf = (page) => page.locator("benched-chart").evaluate(({ spec }) => spec.zoom);
const inUrl = (page, name) => new URL(page.url()).searchParams.get(name);

test("Back undoes each choice, and zoom and hidden lines outlast the choices and a reload", async (t) => {
  const page = await openPage(t, `${url}?view=trend&benchmark=BM_merge_patch`);
  await press(page, "Zoom in");
  await press(page, "server · gcc 12");
  const zoom = await zoomOf(page);
  await press(page, "laptop");
  await page.getByLabel("Metric").selectOption("peak_memory.max");
  await page.reload();
  await settled(page);
  assert.deepEqual(await zoomOf(page), zoom);
  assert.deepEqual(await texts(page, '.legend [aria-pressed="false"]'), ["server · gcc 12"]);
  await page.goBack();
  assert.deepEqual([inUrl(page, "metric"), Boolean(inUrl(page, "machine"))], [null, true]);
  await page.goBack();
  assert.equal(inUrl(page, "machine"), null);
});

test("Overview is the whole overview, also after a reload", async (t) => {
  const page = await openPage(t, url);
  await page.getByRole("link", { name: "BM_merge_patch" }).last().click();
  await page.reload();
  await settled(page);
  await press(page, "Overview");
  assert.equal((await rows(page, ".index")).length, 24);
});

test("a failed download is tried again, by itself and then on request", async (t) => {
  const page = await openPage(t, url, { allowed: /503/ });
  let failures = 1;
  await page.route("**/series/*", (route) =>
    failures-- > 0 ? route.fulfill({ status: 503 }) : route.continue(),
  );
  await press(page, "Comparison");
  await page.locator(".comparison").first().waitFor();
  failures = Infinity;
  await press(page, "Trend");
  await page.getByRole("alert").waitFor();
  failures = 0;
  await press(page, "Try again");
  await page.locator("canvas").first().waitFor();
});

test("on a phone, + zooms around the pinned point, and a finger pans to old commits", async (t) => {
  const page = await openPage(
    t,
    `${url}?view=trend&benchmark=BM_merge_patch&machine=server`,
    phone,
  );
  await page.locator(".u-over").scrollIntoViewIfNeeded();
  const { x, y, width, height } = await page.locator(".u-over").boundingBox();
  await page.touchscreen.tap(x + width / 2, y + height - 5);
  const pinned = await tooltip(page);
  for (let i = 0; i < 2; i++) await page.getByRole("button", { name: "Zoom in" }).tap();
  assert.equal(await tooltip(page), pinned);
  const [from, to] = await zoomOf(page);
  assert.ok(from > 8 && to < 21, `${from}..${to}`);

  const browser = await page.context().newCDPSession(page);
  const swipe = async (...steps) => {
    for (const [i, fingers] of [...steps, []].entries()) {
      const type = i === 0 ? "touchStart" : fingers.length ? "touchMove" : "touchEnd";
      const touchPoints = fingers.map((share, id) => ({ id, x: x + share * width, y: y + 5 }));
      await browser.send("Input.dispatchTouchEvent", { type, touchPoints });
    }
    await settled(page);
  };
  await page.keyboard.press("Escape");
  for (let i = 0; i < 2; i++) await swipe([0.05], [0.5], [0.95]);
  assert.deepEqual(await zoomOf(page), [0, to - from]);
  await swipe([0.4, 0.6], [0.3, 0.7], [0.1, 0.9]);
  const [first, last] = await zoomOf(page);
  assert.ok(last - first < to - from);
});

test("at 390 px, a long name keeps its words whole and the values on the screen", async (t) => {
  const project = new Project();
  const name = "BM_deserialization_of_documents<std::unordered_multimap>/compressed_dictionary";
  for (let i = 0; i < 8; i++) {
    const times = { [`${name}/8`]: i < 4 ? 100 : 200, [`${name}/64`]: 900 };
    project.record(times, "--subject-revision", String(i).repeat(40));
  }
  project.benched("report", "--output", "site");
  const page = await openPage(t, project.fileUrl("site/index.html"), phone);
  for (const view of ["Overview", "Trend", "Comparison"]) {
    await press(page, view);
    const edges = await page
      .locator("td.number, td code, th code")
      .evaluateAll((cells) => cells.map((cell) => cell.getBoundingClientRect().right));
    assert.ok(edges.length > 3 && Math.max(...edges) <= 390, view);
    const broken = await page.locator(".name, figcaption strong").evaluateAll((names) =>
      names
        .flatMap((one) => [...one.childNodes])
        .filter((node) => {
          const range = document.createRange();
          range.selectNodeContents(node);
          return (
            node.nodeType === Node.TEXT_NODE &&
            node.data.trim() &&
            range.getClientRects().length > 1
          );
        })
        .map(({ data }) => data),
    );
    assert.deepEqual(broken, [], view);
  }
});

test("the / key searches on every view", async (t) => {
  const page = await openPage(t, `${url}?machine=server`);
  await page.keyboard.press("/");
  await page.keyboard.type("parse/size");
  for (const view of ["Trend", "Scaling"]) {
    await press(page, view);
    assert.deepEqual(await texts(page, "figcaption strong"), ["BM_parse"]);
  }
  await press(page, "Comparison");
  assert.equal((await rows(page)).length, 4);
});

test("a pinned tooltip's text can be selected, and Show more keeps the focus", async (t) => {
  const page = await openPage(t, `${url}?view=trend&benchmark=BM_merge_patch`);
  await page.locator(".u-over").click();
  await page.locator(".tooltip strong").click({ clickCount: 3 });
  assert.match(await page.evaluate(() => String(getSelection())), /µs/);
  assert.ok(await tooltip(page));
  await page.goto(url);
  await page
    .getByRole("button", { name: /Show more/ })
    .first()
    .press("Enter");
  assert.deepEqual(await texts(page, "button:focus"), ["Show fewer"]);
});

test("a chosen dark theme is there before the script is", async (t) => {
  const page = await openPage(t, url, { colorScheme: "light" });
  await press(page, "Switch to the dark theme");
  await page.route("**/benched.js", (route) => route.fulfill({ body: "" }));
  await page.reload();
  assert.equal(
    await page.evaluate(() => getComputedStyle(document.documentElement).backgroundColor),
    "rgb(20, 23, 28)",
  );
});

test("the run picker can be searched, and the sides may be commits", async (t) => {
  const page = await openPage(t, `${url}?view=comparison&base=0e93467f&head=f4eeb90b`);
  assert.equal((await texts(page, "h2")).length, 6);
  assert.deepEqual(
    (await rows(page))[0].filter((_, i) => i === 0 || i === 2),
    ["BM_merge_patch", "regressed"],
  );
  await page.getByLabel("Find a run").fill("neon laptop");
  assert.equal(
    (await texts(page, "#head option")).filter((text) => text.includes(" · ")).length,
    1,
  );
});

test("a zoom and a hidden line stay with their benchmark", async (t) => {
  const page = await openPage(t, `${url}?view=trend&benchmark=BM_merge_patch`);
  await press(page, "Zoom in");
  await press(page, "server · gcc 12");
  await page.getByLabel("Benchmark", { exact: true }).selectOption({ label: "BM_escape_string" });
  await settled(page);
  assert.deepEqual([await zoomOf(page), inUrl(page, "hide-lines")], [undefined, null]);
  await page.goBack();
  await settled(page);
  assert.ok(await zoomOf(page));
});

test("the search and the list of benchmarks never leave nothing between them", async (t) => {
  const page = await openPage(t, `${url}?view=trend&benchmark=BM_merge_patch&machine=server`);
  await page.getByRole("searchbox").fill("escape");
  await settled(page);
  assert.deepEqual(await texts(page, "figcaption strong"), ["BM_escape_string"]);
  await page.getByLabel("Benchmark", { exact: true }).selectOption({ label: "BM_merge_patch" });
  await settled(page);
  assert.deepEqual(await texts(page, "figcaption strong"), ["BM_merge_patch"]);
});

test("a double click resets the zoom anywhere, and the + button stays where it is", async (t) => {
  const page = await openPage(t, `${url}?view=trend&benchmark=BM_merge_patch`, {
    viewport: { width: 480, height: 1200 },
  });
  const plus = () => page.getByRole("button", { name: "Zoom in" }).boundingBox();
  const before = await plus();
  const { x, y, width, height } = await page.locator(".canvas").boundingBox();
  for (const across of [0.02, 0.3, 0.6, 0.98]) {
    for (const down of [0.05, 0.3, 0.6, 0.95]) {
      await press(page, "Zoom in");
      assert.deepEqual(await plus(), before);
      await page.mouse.dblclick(x + across * width, y + down * height);
      await settled(page);
      assert.equal(await zoomOf(page), undefined, `${across}, ${down}`);
    }
  }
});

test("a pinch zooms on the fingers, and a pinned tooltip lets a tap through", async (t) => {
  const page = await openPage(
    t,
    `${url}?view=trend&benchmark=BM_merge_patch&machine=server`,
    phone,
  );
  await page.locator(".u-over").scrollIntoViewIfNeeded();
  const { x, y, width } = await page.locator(".u-over").boundingBox();
  await page.touchscreen.tap(x + 5, y + 5);
  const pinned = await tooltip(page);
  const box = await page.locator(".tooltip strong").boundingBox();
  await page.touchscreen.tap(box.x + 120, box.y + 5);
  assert.notEqual(await tooltip(page), pinned);

  const browser = await page.context().newCDPSession(page);
  for (const [type, fingers] of [
    ["touchStart", [0.15, 0.25]],
    ["touchMove", [0.1, 0.3]],
    ["touchMove", [0, 0.4]],
    ["touchEnd", []],
  ]) {
    const touchPoints = fingers.map((share, id) => ({ id, x: x + share * width, y: y + 5 }));
    await browser.send("Input.dispatchTouchEvent", { type, touchPoints });
  }
  await settled(page);
  const [from, to] = await zoomOf(page);
  assert.ok(from <= 5 && to >= 6 && to < 20, `${from}..${to}`);
});

test("Back keeps what Show more unfolded", async (t) => {
  const page = await openPage(t, url);
  await page
    .getByRole("button", { name: /Show more/ })
    .first()
    .click();
  const before = await texts(page, ".more");
  await page.getByRole("link", { name: "BM_merge_patch" }).last().click();
  await page.goBack();
  await page.locator(".tiles").waitFor();
  assert.deepEqual(await texts(page, ".more"), before);
});
