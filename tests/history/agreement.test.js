// `changes` and the reports see one history, in one order, with one detector.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { Project, scripted, sourceDir } from "../support/project.js";

const revision = (i) => (i + 16).toString(16).repeat(20);
const outline = (changes) =>
  changes.map(
    ({ id, verdict, status }) => `${id.split("::")[1].split("/")[0]} ${verdict} ${status}`,
  );

/** Seeded, and roughly normal. */
function noise(deviation) {
  let state = 7;
  const uniform = () => (state = (state * 48271) % 2147483647) / 2147483647 - 0.5;
  return () => 1 + 2 * deviation * (uniform() + uniform() + uniform());
}

class Committed extends Project {
  add(count, times, ...flags) {
    for (let i = 0; i < count; i++) {
      this.write("code.cpp", String((this.commits = (this.commits ?? 0) + 1)));
      this.write(".gitignore", "run.json\nbuild\n");
      this.head = this.commit("Work");
      const branch = this.shell("git branch --show-current").stdout.trim();
      this.record(times, "--subject-revision", this.head, "--branch", branch, ...flags);
    }
  }

  merge(branch) {
    this.shell(
      `git -c user.name=t -c user.email=t@example.invalid merge -q --no-ff -s ours ${branch}`,
    );
  }
}

test("a history that was measured backwards runs forwards in every view", () => {
  const project = new Project();
  const commits = Array.from({ length: 8 }, (_, i) => project.commit(`Commit ${i}`));
  for (let i = 7; i >= 0; i--)
    project.record({ a: i < 4 ? 100 : 200 }, "--subject-revision", commits[i]);
  const { runs, overviews } = project.ask("report");
  assert.deepEqual(
    runs.map((run) => run.revision),
    commits,
  );
  assert.equal(overviews[0].rows[0].text, "200 ns");
  assert.deepEqual(
    overviews[0].changes.map(({ verdict, run }) => [verdict, run]),
    [["regressed", 4]],
  );
  for (const choice of ["--latest=1", "--latest-per-benchmark"])
    assert.deepEqual(
      project.ask("report", choice).runs.map((run) => run.revision),
      [commits[7]],
    );
});

test("asv's runs go by their commits in selectors, history and exports too", () => {
  const project = new Project();
  const folder = "results/host-a";
  project.shell(`cp -r ${sourceDir}/tests/samples/asv/results .; chmod -R u+w results`);
  const files = fs.readdirSync(project.path(folder)).filter((name) => name !== "machine.json");
  const runs = files.map((name) =>
    JSON.parse(project.read(`${folder}/${name}`).replaceAll("NaN", "null")),
  );
  const started = (run) => Object.values(run.results)[0][run.result_columns.indexOf("started_at")];
  const [first, second] = [...runs].sort((a, b) => started(a) - started(b));
  first.date = second.date + 60_000;
  runs.forEach((run, i) => project.write(`${folder}/${files[i]}`, JSON.stringify(run)));
  project.benched("import", "results");
  const order = [second.commit_hash, first.commit_hash];
  const statuses = ["--status=success", "--status=failed"];
  const revisionOf = (run) => run.subject.revision;
  const show = (selector) =>
    JSON.parse(project.benched("show", selector, ...statuses, "--format=json"));
  assert.deepEqual(["previous", "latest"].map(show).map(revisionOf), order);
  assert.deepEqual(project.ask("history").map(revisionOf), order);
  for (const name of ["a", "b"])
    project.benched("run", "--quick", "--command=true", "--name", name);
  const rows = project.benched("export", "--format=jsonl").trim().split("\n").map(JSON.parse);
  assert.deepEqual([...new Set(rows.map((row) => row.subject_revision))].slice(0, 2), order);
});

test("a merged branch does not displace main's runs, and an open one is no part of its trend", () => {
  const project = new Committed();
  project.add(4, { a: 100 });
  project.shell("git checkout -qb topic");
  project.add(7, { a: 100 });
  project.shell("git checkout -q main");
  project.add(4, { a: 50 });
  project.merge("topic");
  project.add(4, { a: 100 });
  project.shell("git checkout -qb open");
  project.add(1, { a: 999 });
  project.shell("git checkout -q main");
  assert.deepEqual(outline(project.ask("changes")).sort(), [
    "a improved recovered",
    "a regressed stands",
  ]);
  assert.equal(project.ask("report").overviews[0].rows[0].text, "100 ns");
});

test("a step is provisional at first, in the report as in changes, and fails no gate yet", () => {
  const project = new Committed();
  project.add(6, { a: 100 });
  for (const status of ["provisional", "provisional", "stands"]) {
    project.add(1, { a: 150 });
    assert.deepEqual(outline(project.ask("changes")), [`a regressed ${status}`]);
    const [recent] = project.ask("report").overviews[0].changes;
    assert.deepEqual([recent.run, recent.provisional ?? false], [6, status === "provisional"]);
    const said = project.complaint(status === "stands" ? 1 : 0, "changes", "--fail-if=5%");
    assert.equal(/too few to fail the gate yet: bench::a/.test(said), status === "provisional");
  }
});

test("a step that no series shows alone is one finding over machines, or over a family", () => {
  const jitter = noise(0.03);
  const [fleet, family] = [new Project(), new Project()];
  for (let i = 0; i < 12; i++) {
    const moved = () => (i < 6 ? 100 : 106) * jitter();
    const commit = ["--subject-revision", revision(i)];
    for (const machine of "uvwxyz")
      fleet.record({ a: moved(), b: 100 * jitter() }, ...commit, "--machine", machine);
    family.record(
      Object.fromEntries(Array.from({ length: 12 }, (_, size) => [`a/${size}`, moved()])),
      ...commit,
    );
  }
  for (const project of [fleet, family]) {
    const changes = project.ask("changes");
    assert.ok(changes.length >= 5);
    assert.deepEqual([...new Set(changes.map((one) => one.revision))], [revision(6)]);
  }
  assert.match(fleet.benched("changes"), /^1 change in 2 benchmarks/m);
  assert.deepEqual(fleet.ask("changes", "--machine=v"), []);
});

test("a slow spell of one machine is no commit's doing, but one of all machines is", () => {
  const project = new Project();
  const measure = (machine) => {
    for (let i = 0; i < 14; i++) {
      const time = i >= 5 && i < 8 ? 140 : 100;
      project.record(
        { a: time, b: 2 * time, c: 3 * time, d: 4 * time },
        "--subject-revision",
        revision(i),
        "--machine",
        machine,
      );
    }
  };
  measure("x");
  assert.deepEqual(project.ask("changes"), []);
  assert.match(project.complaint(0, "changes"), /3 runs in which the machine was slow/);
  measure("y");
  assert.equal(project.ask("changes").length, 16);
});

test("unfixed steps add up, until they are accepted", () => {
  const project = new Project();
  for (let i = 0; i < 16; i++)
    project.record({ a: 1000 * 1.04 ** (i >> 2) }, "--subject-revision", revision(i));
  assert.match(
    project.complaint(1, "changes", "--fail-if=5%"),
    /^error: bench::a fails \S+ with earlier steps \(\+12\.5% in all\) since \w+$/m,
  );
  project.benched("changes", "--fail-if=13%");
  for (const step of [8, 12]) project.benched("accept", revision(step), "--reason", "More checks");
  project.benched("changes", "--fail-if=5%");
});

test("commits that changed the sources and have no run are not a pass", () => {
  const project = new Committed();
  project.add(6, { a: 100 });
  assert.match(project.benched("changes"), /No change .*a lasting step of 1\.0% would have shown/);
  project.write("README.md", "Words");
  project.commit("Explain");
  project.benched("changes", "--fail-if=5%");
  project.write("code.cpp", "slow");
  project.commit("Unmeasured");
  assert.match(
    project.complaint(2, "changes", "--fail-if=5%"),
    /sources changed in the 2 commits after it/,
  );
  project.benched("changes", "--fail-if=5%", "--allow-missing");
});

function measureCommits(project, count, script, config = "") {
  project.write("benched.toml", config);
  project.write(".gitignore", "build\n");
  project.write("build/bench.script", script);
  project.shell(`cp ${scripted} build/bench`);
  for (let i = 0; i < count; i++) {
    project.commit("Work");
    project.benched("run", "--quick");
  }
}

test("skipping a benchmark does not clear its regression", () => {
  const project = new Project();
  for (let i = 0; i < 12; i++) {
    const row = (name, time) => ({
      name,
      iterations: 1,
      real_time: time,
      cpu_time: time,
      time_unit: "ns",
    });
    const benchmarks = [{ ...row("a", i < 4 ? 100 : 900), skipped: i >= 8 }, row("b", 5)];
    const context = { executable: "bench", date: `2026-01-${10 + i}T00:00:00Z` };
    project.write("run.json", JSON.stringify({ context, benchmarks }));
    project.benched("import", "run.json", "--subject-revision", revision(i));
  }
  assert.match(project.complaint(1, "changes", "--fail-if=5%"), /a\S* fails 5%/);
  project.benched("report", "-o", "report.json");
  assert.match(project.benched("report", "--input=report.json"), /Unfixed regressions/);
});

test("another launcher is another environment, and so is another CPU without a name", () => {
  const project = new Project();
  measureCommits(project, 4, "a time 100\n");
  measureCommits(project, 4, "a time 200\n", 'launcher = ["env"]');
  measureCommits(project, 4, "a time 300\n", 'launcher = ["env", "ARENAS=1"]');
  assert.deepEqual(
    project.ask("changes").map(({ kind }) => kind),
    ["environment", "environment"],
  );

  const imported = new Project();
  for (const size of [1 << 20, 1 << 25]) {
    const context = { num_cpus: 4, caches: [{ type: "Unified", level: 3, size, num_sharing: 4 }] };
    const benchmarks = [{ name: "a", iterations: 1, real_time: 1, cpu_time: 1, time_unit: "ns" }];
    imported.write("run.json", JSON.stringify({ context, benchmarks }));
    imported.benched("import", "run.json");
  }
  assert.equal(imported.ask("report").contexts.length, 2);
});

test("a badge has the number of unfixed regressions, or the chosen benchmark's value", () => {
  const project = new Project();
  const title = (...words) =>
    /<title>(.*)<\/title>/.exec(project.benched("report", "--format=badge", ...words))[1];
  for (let i = 0; i < 8; i++) {
    if (i === 2) assert.equal(title(), "benchmarks: too few runs");
    project.record({ "a<int>": i < 4 ? 100 : 150, b: 7 }, "--subject-revision", revision(i));
  }
  assert.equal(title(), "benchmarks: 1 regression");
  assert.equal(title("--benchmark=a*"), "a&#60;int&#62;: 150 ns");
  for (const output of ["one.svg", "site", "site"])
    project.benched("report", "--format=badge", "-o", output);
  assert.equal(project.read("one.svg"), project.read("site/badge.svg"));
  project.record({ b: 9 }, "--subject-revision", revision(7), "--machine=other");
  assert.equal(title("--benchmark=b"), "b: 7.00 ns to 9.00 ns");
  assert.match(project.complaint(2, "report", "--format=badge", "-k", "z"), /no benchmark matches/);
});
