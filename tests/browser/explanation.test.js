// The page of `benched explain`.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertAccessible, openPage } from "../support/browser.js";
import { Counted } from "../support/counted.js";

const source = (size) => `#include <benchmark/benchmark.h>
  #define SPIN(n) for (long i = 0; i < n; ++i) benchmark::DoNotOptimize(i)
  [[gnu::noinline]] void guilty() {
    SPIN(${size} * 20000); // <img src=x>
  }
  [[gnu::noinline]] void added() { SPIN(50000); }
  [[gnu::noinline]] void other() { SPIN(50000); }
  void first(benchmark::State& state) { for (auto _ : state) { guilty(); ${size > 1 ? "added();" : ""} } }
  void second(benchmark::State& state) { for (auto _ : state) other(); }
  BENCHMARK(first);
  BENCHMARK(second);
  BENCHMARK_MAIN();`;

const project = new Counted();
const name = "<img src=x>";
project.write("old.cpp", source(1));
project.write("new.cpp", source(10));
project.shell(
  `c++ -O1 -gdwarf-4 old.cpp -o old -lbenchmark; c++ -O1 -gdwarf-4 new.cpp -o '${name}' -lbenchmark`,
);
project.benched("explain", "./old", `./${name}`, "-o", "out/x.html");
const url = project.fileUrl("out/x.html");

const barOf = (page, label) =>
  page.locator("button.bar", { hasText: new RegExp(`^\\s*${label}\\s*$`) });
const widthOf = async (bar) => (await bar.boundingBox()).width;

test("the flame graph is of time, and a blamed function is open at its hot code", async (t) => {
  const page = await openPage(t, url);
  assert.equal(await page.getByLabel("Bars of").inputValue(), "time");
  const [red, , blue] = await barOf(page, "guilty").evaluate((bar) =>
    getComputedStyle(bar).backgroundColor.match(/\d+/g).map(Number),
  );
  assert.ok(red - blue > 100);
  assert.match(await page.locator("table.functions tbody tr").first().innerText(), /^guilty/);

  const code = page.locator("table.code");
  assert.match(
    await code.innerText(),
    /SPIN\(1 \* 20000\).*SPIN\(10 \* 20000\); \/\/ <img src=x>/s,
  );
  assert.match(await code.innerText(), /\d\.\d%/);
  // Only the loop's bound differs, although the jumps lead to other addresses.
  assert.equal(await code.locator(".altered, .added, .removed").count(), 2);
  assert.equal(await page.locator("img").count(), 0);
  await assertAccessible(page);

  await barOf(page, "added").waitFor();
  await page.getByLabel("Widths of").selectOption("base");
  await barOf(page, "added").waitFor({ state: "detached" });
  await page.getByLabel("Bars of").selectOption("instructions");
  await page.locator('button.bar[title^="guilty"]:not([title*="µs"])').waitFor();
});

test("Back and a reload show the chosen benchmark under its own name", async (t) => {
  const page = await openPage(t, url);
  const shown = async (bar) => {
    await barOf(page, bar).waitFor();
    return [await page.getByLabel("Benchmark").inputValue(), await page.locator("h2").innerText()];
  };
  await page.getByLabel("Benchmark").selectOption(`${name}::second`);
  await page.reload();
  assert.deepEqual(await shown("other"), [`${name}::second`, `${name}::second`]);
  await page.goBack();
  assert.deepEqual(await shown("guilty"), [`${name}::first`, `${name}::first`]);
});

test("the keyboard zooms, a resize keeps the zoom, and the way back shows in the dark", async (t) => {
  const page = await openPage(t, url, { colorScheme: "dark" });
  const zoomOut = page.getByRole("button", { name: "Zoom out" });
  await barOf(page, "added").press("Enter");
  await zoomOut.waitFor();
  await page.setViewportSize({ width: 500, height: 700 });
  assert.equal(await widthOf(barOf(page, "added")), await widthOf(barOf(page, "all")));
  await assertAccessible(page);
  await page.keyboard.press("Escape");
  await barOf(page, "guilty").waitFor();
});

test("a tap zooms, and another leads back", async (t) => {
  const page = await openPage(t, url, { hasTouch: true, viewport: { width: 390, height: 800 } });
  await barOf(page, "guilty").tap();
  await barOf(page, "added").waitFor({ state: "detached" });
  await page.getByRole("button", { name: "Zoom out" }).tap();
  await barOf(page, "added").waitFor();
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);
});
