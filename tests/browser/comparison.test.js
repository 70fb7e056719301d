// Whatever the history, the page's comparison is that of `benched compare`.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { openPage } from "../support/browser.js";
import { Project, scripted } from "../support/project.js";
import { set, texts } from "../support/report.js";

/** A project in which chance decides what happens next. */
class RandomHistory extends Project {
  executables = ["bench"];
  times = { a: 100, "b/8": 200, "b/64": 300, c: 400, d: 500 };

  constructor(seed) {
    super();
    this.state = seed * 7919;
    this.write(".gitignore", "/build*/\n");
    this.write(
      "benched.toml",
      '[variants.other]\nbenchmark_paths = ["build-other"]\nbuild.command = "true"\n',
    );
    this.commit("Start");
  }

  random() {
    this.state = (this.state * 48271) % 2147483647;
    return this.state / 2147483647;
  }

  pick(...choices) {
    return choices[Math.floor(this.random() * choices.length)];
  }

  /** Now and then it leaves the programs as they are, so that the same work is done again. */
  edit(step) {
    const name = this.pick(...Object.keys(this.times));
    this.pick(
      () => (this.times[name] *= this.pick(0.7, 1.03, 1.5)),
      () => (this.times[name] *= this.pick(0.7, 1.03, 1.5)),
      () => (this.times[`new${step}`] = 50),
      () => Object.keys(this.times).length > 4 && name !== "a" && delete this.times[name],
      () => (this.executables = this.pick(["bench"], ["renamed"], ["bench", "second"])),
      () => this.shell(this.pick("git checkout -qf main", `git checkout -qb topic${step}`)),
    )();
    this.write("source.cpp", `// ${step}\n`);
    if (this.random() < 0.8) this.commit(`Step ${step}`);
    const fault = this.pick("", "", "", "", "", "", "error", "skip");
    const script = Object.entries(this.times)
      .map(([one, time]) =>
        fault && one === name
          ? `${one} ${fault}\n`
          : `${one} time ${(time * (1 + 0.03 * this.random())).toFixed(2)}\n`,
      )
      .join("");
    for (const folder of ["build", "build-other"]) {
      fs.rmSync(this.path(folder), { recursive: true, force: true });
      for (const executable of this.executables) {
        this.write(`${folder}/${executable}.script`, script);
        fs.copyFileSync(scripted, this.path(`${folder}/${executable}`));
      }
    }
  }

  measure(step) {
    const run = (flags) =>
      this.shell(`benched run -q --no-build --isolation executable ${flags} || [ $? = 4 ]`);
    const full = "--rounds 3 --no-recheck";
    this.pick(
      ...Array(4).fill(() => run(full)),
      () => run("--quick"),
      () => run("--quick --no-recheck"),
      () => run(`${full} --benchmark a`),
      () => run(`--quick --no-recheck --group ${this.executables.at(-1)}`),
      () => run(`${full} --variant other`),
      () => [1, 2].forEach((shard) => run(`${full} --shard ${shard}/2 --batch b${step}`)),
      () => [run(full), this.shell("benched retract latest --reason Noise || [ $? = 2 ]")],
    )();
  }

  /** Whatever its exit code. */
  compare(words) {
    return JSON.parse(
      this.shell(`benched ${words.join(" ")} --format json || true`).stdout || "{}",
    );
  }
}

function percent(ratio) {
  const size = Math.abs(100 * ratio - 100).toFixed(Math.abs(ratio - 1) >= 9.9995 ? 0 : 1);
  return size === "0.0" ? "0.0%" : `${ratio > 1 ? "+" : "-"}${size}%`;
}

function asOnPage({ id, ratio, verdict, interval }, hasOneExecutable) {
  const unclear = ratio === null ? "not compared" : "no clear change";
  return [
    hasOneExecutable ? id.split("::")[1] : id,
    ratio === null ? "" : percent(ratio),
    verdict === "inconclusive" ? unclear : verdict,
    interval ? interval.map(percent).join(" to ") : "",
  ];
}

const sectionsOf = (page) =>
  page.locator("section.panel:has(.command)").evaluateAll((sections) =>
    sections.map((section) => {
      const text = (node) => node.textContent.replace(/\s+/g, " ").trim();
      return {
        command: text(section.querySelector(".command")).split(" ").slice(1),
        rows: [...section.querySelectorAll("tbody tr")].map(({ cells }) =>
          [0, 1, 2, 5].map((column) => text(cells[column])),
        ),
      };
    }),
  );

const seeds = process.env.SEEDS ? process.env.SEEDS.split(",").map(Number) : [1, 2, 3];
for (const seed of seeds) {
  test(`history ${seed}`, async (t) => {
    const history = new RandomHistory(seed);
    let comparedRows = 0;
    for (let step = 0; step < 24; step++) {
      if (step === 0 || history.random() < 0.85) history.edit(step);
      history.measure(step);
      if (step % 6 !== 5) continue;

      const { runs, benchmarks } = history.ask("report");
      const hasOneExecutable = benchmarks.every(({ group }) => group === benchmarks[0].group);
      history.benched("report", "--view", "comparison", "--output", "build-site");
      const page = await openPage(t, history.fileUrl("build-site/index.html"));
      const check = async () => {
        const more = page.getByRole("button", { name: /Show more/ });
        while (await more.count()) await more.first().click();
        const sections = await sectionsOf(page);
        for (const { command, rows } of sections) {
          const expected = history.compare(command).rows.filter((row) => row.base ?? row.head);
          assert.deepEqual(
            rows.sort(),
            expected.map((row) => asOnPage(row, hasOneExecutable)).sort(),
            `step ${step}: ${command.join(" ")}`,
          );
          comparedRows += rows.length;
        }
        return sections.map(({ command }) => command.slice(1, 3).join());
      };

      const shown = await check();
      const { base, head, rows = [] } = history.compare(["compare"]);
      if (runs.some(({ id }) => id === base) && rows.every((row) => row.verdict !== "incompatible"))
        assert.ok(
          shown.includes([base, head].map((id) => id.slice(0, 8)).join()),
          `step ${step}: latest and previous`,
        );
      else if (base && !runs.some(({ id }) => id === base))
        assert.match((await texts(page, ".remark")).join(), new RegExp(base.slice(0, 8)));

      for (let i = 0; i < 6; i++) {
        const [one, other] = [history.pick(...runs), history.pick(...runs)];
        if (one === other) continue;
        await set(page, {
          base: one.id,
          head: other.id,
          significant: history.pick(null, "true"),
          metric: history.pick(null, null, "mean"),
        });
        await check();
      }
    }
    assert.ok(comparedRows > 50, `${comparedRows}`);
  });
}
