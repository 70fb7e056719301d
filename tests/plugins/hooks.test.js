import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { Lab } from "../support/experiment.js";
import { hasWeb, needs, scripted, sourceDir, withoutChecksum } from "../support/project.js";

needs("jq");
needs("python3");

const hooks = ["benchmark", "report"]
  .flatMap((subject) => [`before_${subject}`, `after_${subject}`])
  .concat("enrich_run", "after_store");

class Site extends Lab {
  constructor(script = "BM_a time 100\nBM_b time 200\n") {
    super();
    this.write("build/bench.script", script);
    fs.copyFileSync(scripted, this.path("build/bench"));
    this.plugin("spy", hooks, "cat >> messages");
  }

  plugin(name, chosen, script, keys = "") {
    const command = JSON.stringify(["sh", "-c", script]);
    this.configure(
      `[plugins.${name}]\ncommand = ${command}\nhooks = ${JSON.stringify(chosen)}\n${keys}`,
    );
  }

  configure(text) {
    fs.appendFileSync(this.path("benched.toml"), `${text}\n`);
  }

  messages(hook) {
    const all = this.read("messages").trim().split("\n").map(JSON.parse);
    return all.filter((message) => !hook || message.hook === hook);
  }
}

test("each hook runs once, around all the processes of an executable", () => {
  const site = new Site();
  site.benched("list");
  site.benched("run", "--rounds", "3");
  const [format, file] = hasWeb ? ["html", "index.html"] : ["json", "report.json"];
  site.benched("report", "--format", format, "--format", "markdown", "--output", "site");
  const all = site.messages();
  assert.deepEqual(
    all.map(({ hook }) => hook),
    [
      "before_benchmark",
      "after_benchmark",
      "enrich_run",
      "after_store",
      "before_report",
      "after_report",
    ],
  );
  assert.ok(all.every(({ protocol, plugin }) => protocol === 1 && plugin === "spy"));
  const [before, after, , stored, report, { files }] = all;
  assert.deepEqual(
    [before.kind, before.name, before.environment],
    ["executable", "bench", { GTEST_FILTER: "-*" }],
  );
  assert.deepEqual([after.exit_code, after.error], [0, null]);
  assert.deepEqual(
    after.results.map(({ measures }) => measures.time.samples.length),
    [3, 3],
  );
  assert.deepEqual(withoutChecksum(JSON.parse(fs.readFileSync(stored.location))), stored.run);
  assert.equal(report.runs[0].run_id, stored.run.run_id);
  for (const name of [file, "report.md"]) assert.ok(files.includes(site.path(`site/${name}`)));
});

test("plugins change arguments and environment in the order of their names", () => {
  const site = new Site();
  const append = (word) =>
    `jq 'if .kind == "command" then {arguments: (.arguments + ["${word}"]), environment: {LAST: "${word}"}}
      else {arguments: ["--benchmark_filter=BM_b"]} end'`;
  site.plugin("z", ["before_benchmark"], append("z"));
  site.plugin("a", ["before_benchmark"], append("a"));
  site.configure(
    `[[commands]]\nname = "c"\ncommand = ["sh", "-c", 'echo "$0 $1 $LAST $OWN" > seen']\nenv.OWN = "own"`,
  );
  site.benched("run", "--quick");
  assert.equal(site.read("seen"), "a z z own\n");
  assert.deepEqual(
    site
      .stored("latest")
      .measurements.map(({ family }) => family)
      .sort(),
    ["BM_b", "c"],
  );
});

test("after_benchmark sees a failure", () => {
  const site = new Site("BM_a time 100\nBM_b exit 7\n");
  site.complaint(4, "run", "--quick");
  const [{ exit_code, error, results }] = site.messages("after_benchmark");
  assert.equal(exit_code, 7);
  assert.match(error, /BM_b/);
  assert.equal(results[0].status, "ok");
});

test("both sides of ab and each run of an experiment are hooked", () => {
  const site = new Site();
  site.shell("cp -r build old; benched ab old build --budget 0.2");
  site.write("e.toml", 'runs = [{ name = "r", command = "true", rounds = 2, warmup = true }]');
  site.conduct();
  for (const hook of ["before_benchmark", "after_benchmark"])
    assert.deepEqual(
      site
        .messages(hook)
        .map(({ side }) => side)
        .sort(),
      ["base", "head", "r"],
    );
  assert.equal(site.messages("after_store").length, 3);
});

test("a failure before the work stops it, and the other plugins hear of the end", () => {
  const site = new Site();
  site.plugin("zz", ["before_benchmark"], "echo no licence >&2; exit 3");
  assert.match(site.complaint(5, "run"), /plugin 'zz' failed in before_benchmark.*3\s+no licence/);
  assert.ok(!site.has("build/bench.log"));
  assert.deepEqual(
    site.messages("after_benchmark").map(({ exit_code }) => exit_code),
    [null],
  );
});

for (const [hook, script, pattern, keys] of [
  ["after_benchmark", "exit 1", /exited/],
  ["after_store", "sleep 99", /time/, 'timeout = "200ms"'],
  ["enrich_run", "echo hello", /not one JSON document/],
  ["enrich_run", "jq '{run: (.run | .lables.a = 1)}'", /no place for .lables.a/],
  ["enrich_run", "echo []", /must be a JSON object/],
  ["enrich_run", "jq .run", /may only have run/],
  ["enrich_run", "jq '{protocol: 2}'", /protocol/],
  ["enrich_run", "jq '{run: (.run | .measurements = 5)}'", /measurements/],
  ["enrich_run", "jq '{run: (.run | .measurements += .measurements)}'", /two measurements/],
  ["enrich_run", `jq '{run: (.run | .run_id = "${"0".repeat(32)}")}'`, /run_id/],
]) {
  test(`${hook} is named, and the measurements are kept: ${script}`, () => {
    const site = new Site();
    site.plugin("bad", [hook], script, keys);
    const said = site.complaint(5, "run", "--quick");
    assert.ok(said.includes(`the plugin 'bad' failed in ${hook}`), said);
    assert.match(said, pattern);
    assert.equal(site.messages("after_benchmark").length, 1);
    assert.equal(site.stored("latest").measurements.length, 2);
  });
}

test("a plugin cannot make a failed run a success", () => {
  const site = new Site("BM_a time 100\nBM_b exit 7\n");
  site.plugin(
    "hide",
    ["enrich_run"],
    `jq '{run: (.run | .status = "success" | .measurements |= .[:1])}'`,
  );
  assert.match(site.complaint(5, "run", "--quick"), /may not change the status/);
});

test("a mistake in a plugin's config is refused", () => {
  const site = new Site();
  site.plugin("typo", ["after_stor"], "true");
  assert.match(site.complaint(2, "run"), /plugins.typo.hooks.*after_store/);
});

test("the example plugin labels runs and filters the report, which the example reporter gets", () => {
  const site = new Site();
  const examples = `${sourceDir}/docs/examples/plugins`;
  site.configure(
    `[plugins.power]\ncommand = ["${examples}/power.py"]\nhooks = ["enrich_run", "before_report"]`,
  );
  site.env.POWER_SUPPLIES = site.path("supplies");
  for (const state of ["Full", "Charging", "Discharging"]) {
    site.write("supplies/BAT0/status", `${state}\n`);
    site.benched("run", "--quick");
  }
  assert.equal(site.stored("latest").suite.labels.power, "battery");
  assert.match(site.complaint(2, "report", "--format", "shields"), /benched-report-shields/);
  const [, second] = site.messages("after_store");
  for (const limit of [["--latest", "1"], ["--latest-per-benchmark"]]) {
    const { runs } = site.ask("report", ...limit);
    assert.deepEqual(
      runs.map(({ id, run_id }) => id ?? run_id),
      [second.run.run_id],
    );
  }
  site.env.PATH += `:${examples}`;
  site.benched("report", "--format", "shields", "--output", "site");
  assert.equal(site.json("site/badge.json").message, "2 in 2 runs");
  assert.deepEqual(site.messages("after_report").at(-1).files, [site.path("site/badge.json")]);
});

test("a reporter that fails is named", () => {
  const site = new Site();
  site.write("bin/benched-report-bad", "#!/bin/sh\necho out of ink >&2; exit 1");
  site.shell("chmod +x bin/*; benched run --quick");
  site.env.PATH += `:${site.path("bin")}`;
  assert.match(
    site.complaint(5, "report", "--format", "bad"),
    /benched-report-bad failed[^]*out of ink/,
  );
});

test("a plugin adds a measure by its samples", () => {
  const site = new Site();
  const measure = '{unit: "J", better: "lower", samples: [1, 2, 6]}';
  site.plugin(
    "add",
    ["enrich_run"],
    `jq '{run: (.run | .measurements[0].measures.energy = ${measure})}'`,
  );
  site.benched("run", "--quick");
  assert.equal(site.stored("latest").measurements[0].measures.energy.stats.mean, 3);
});
