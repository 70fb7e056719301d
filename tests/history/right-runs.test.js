// Which runs and rows a gate on the history judges.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { Project, scripted } from "../support/project.js";

function measure(project, times, message = "Edit", ...flags) {
  project.write("code.cpp", `// BM_postgres ${project.days}`);
  const hash = project.commit(message);
  project.record(times, `--subject-revision=${hash}`, "--branch=main", ...flags);
}

/** Imports a file of Google Benchmark with these rows. */
function importRows(project, ...rows) {
  project.days = (project.days ?? 0) + 1;
  const context = { date: `2026-01-0${project.days}T00:00:00Z`, executable: "bench" };
  const benchmarks = rows.map((row) => ({ real_time: 1, time_unit: "ns", ...row }));
  project.write("run.json", JSON.stringify({ context, benchmarks }));
  project.shell("benched import run.json || true");
}

test("a gate passes over a commit that a force push dropped", () => {
  const project = new Project();
  measure(project, { a: 100 });
  measure(project, { a: 200 });
  project.shell("git reset -q --hard HEAD~1");
  measure(project, { a: 160 });
  for (const base of ["previous", "main"])
    assert.match(project.complaint(1, "compare", base, "latest", "--fail-if=10%"), /a fails/);
});

test("a gate has no baseline where a force push dropped all that was measured", () => {
  const project = new Project();
  project.commit("Start");
  measure(project, { a: 200 });
  project.shell("git reset -q --hard HEAD~1");
  measure(project, { a: 160 });
  const [, id] = /`benched compare (\w+)`/.exec(project.complaint(2, "compare", "--fail-if=10%"));
  assert.equal(project.ask("compare", id).rows[0].verdict, "improved");
});

test("a percentage on time goes for the times that a command reports itself", () => {
  const project = new Project();
  project.write(
    "benched.toml",
    `[[commands]]\nname = "suite"\ncommand = "sh suite"\n[measures.elapsed]\nbetter = "lower"\n`,
  );
  for (const value of [100, 130]) {
    project.write("suite", `echo '{"a": {"elapsed": {"value": ${value}}}}' >"$BENCHED_RESULTS"`);
    project.benched("run", "--quick", "--no-recheck");
  }
  const { stdout } = project.run(["benched", "compare", "--fail-if=5%", "--format=json"], 1);
  const row = JSON.parse(stdout).rows.find(({ metric }) => metric === "elapsed.median");
  assert.deepEqual([row.ratio, row.gate_failed], [1.3, true]);
});

test("aggregates of fewer repetitions than were run are a failure", () => {
  const project = new Project();
  const mean = { run_type: "aggregate", aggregate_name: "mean", repetitions: 5 };
  importRows(
    project,
    { ...mean, name: "a_mean", run_name: "a", iterations: 4 },
    { ...mean, name: "b_mean", run_name: "b", iterations: 5 },
  );
  const { measurements } = project.ask("show", "latest", "--status=failed");
  assert.deepEqual(
    measurements.map(({ status }) => status),
    ["error", "ok"],
  );
});

test("errors that the config names are skips, in stored runs too", () => {
  const project = new Project();
  project.write(
    "b.cpp",
    `#include <benchmark/benchmark.h>
    void a(benchmark::State& s) { for (auto _ : s) s.SetIterationTime(1e-6); }
    void wide(benchmark::State& s) { s.SkipWithError("no \\"AVX\\" here"); }
    BENCHMARK(a)->UseManualTime()->Iterations(1);
    BENCHMARK(wide);`,
  );
  project.shell("mkdir build; c++ b.cpp -lbenchmark_main -lbenchmark -o build/b");
  project.complaint(4, "run", "--quick");
  const [line] = /skip_messages = .*/.exec(project.complaint(4, "run", "--quick"));
  project.complaint(2, "compare", "--fail-if=5%");
  project.write("benched.toml", line);
  assert.equal(project.ask("compare", "--fail-if=5%").judged, 1);
  assert.equal(project.ask("run", "--quick").measurements[1].status, "skipped");
});

test("an unoptimized program without a build folder is no slowdown", () => {
  const project = new Project();
  project.write(
    "b.cpp",
    `#include <benchmark/benchmark.h>
    void a(benchmark::State& s) { for (auto _ : s) std::vector<int>(9).push_back(1); }
    BENCHMARK(a);`,
  );
  const run = (level) =>
    project.shell(`mkdir -p build; c++ ${level} b.cpp -lbenchmark_main -lbenchmark -o build/b
      benched run --quick`);
  assert.doesNotMatch(run("-O1").stderr, /debug build/);
  const { stdout, stderr } = run("-O0");
  assert.match(stderr, /debug build/);
  assert.doesNotMatch(stdout, /Slower/);
});

test("a name that the sources spell out is no secret, and any other is", () => {
  const project = new Project();
  measure(project, { BM_postgres: 100, other: 1 });
  Object.assign(project.env, { POSTGRES_PASSWORD: "postgres", API_TOKEN: "made_up_4711" });
  project.write(".gitignore", "run.json");
  project.shell("git rm -q --cached --ignore-unmatch run.json");
  measure(project, { BM_postgres: 300, other: 1, "get/made_up_4711": 1 });
  assert.match(project.run(["benched", "compare", "--fail-if=5%"], 1).stdout, /BM_postgres.*200/);
  project.run(["grep", "-r", "made_up_4711", ".benched"], 1);
});

test("a shallow clone knows the trailers of measured commits and of those between", () => {
  const project = new Project();
  for (let i = 0; i < 6; ++i) measure(project, { a: 100, b: 100 });
  project.commit("Validate\n\nBenched-Accept: *::a");
  for (let i = 0; i < 4; ++i) measure(project, { a: 150, b: 100 });
  measure(project, { a: 150, b: 150 }, "Check\n\nBenched-Accept: *::b");
  for (let i = 0; i < 4; ++i) measure(project, { a: 150, b: 150 });
  project.shell(`git clone -q --depth 1 file://$PWD clone; cd clone
    benched changes --fail-if 5% --results-dir ../.benched/results | grep '2 accepted'`);
});

test("a step that came with another machine is not compared, and no bound covers it", () => {
  const project = new Project();
  for (let i = 0; i < 12; ++i)
    measure(project, { a: i < 6 ? 100 : 300 }, "Edit", `--machine=${i < 6 ? "old" : "new"}`);
  const { stdout, stderr } = project.run(["benched", "changes", "--fail-if=5%"]);
  assert.match(stdout, /1 not compared; .*except where the environment\s+changed/s);
  assert.match(stderr, /not compared: bench::a \(\+200\.0% at/);
});

test("a pair of the two commits judges a step that came with another machine", () => {
  for (const [cost, status] of [
    [100, 0],
    [130, 1],
  ]) {
    const project = new Project();
    project.write(".gitignore", "run.json\nbuild\n");
    project.write(
      "benched.toml",
      `[build]\ncommand = "mkdir -p build; cp ${scripted} build/bench; cp times build/bench.script"`,
    );
    const times = (value) => ({ "a/iterations:1/manual_time": value });
    project.write("times", "a time 100");
    for (let i = 0; i < 6; ++i) measure(project, times(100), "Edit", "--machine=old");
    project.write("times", `a time ${cost}`);
    for (let i = 0; i < 6; ++i) measure(project, times(300), "Edit", "--machine=new");
    const changes = ["benched", "changes", "--fail-if=5%"];
    const [, ...pair] = /`benched ab (\w+) (\w+)`/.exec(project.run(changes).stderr);
    project.benched("ab", ...pair, "--no-count");
    const { stdout } = project.run(changes, status);
    assert.doesNotMatch(stdout, /not compared|except where/);
    assert.equal(/\+30\.0%/.test(stdout), status === 1);
  }
});

test("another user's checkout runs none of its filters", { skip: process.getuid() !== 0 }, () => {
  const project = new Project();
  project.write(".gitattributes", "*.cpp filter=mark");
  project.write("benched.toml", '[[commands]]\nname = "c"\ncommand = "true"\n');
  project.write("a.cpp", "int a;");
  const hash = project.commit("Start");
  project.write("a.cpp", "int b;");
  project.shell(`for step in clean smudge; do git config filter.mark.$step "touch $PWD/ran; cat"; done
    chown -R 54321 .`);
  const { subject } = project.ask("run", "--quick");
  assert.deepEqual([subject.revision, subject.dirty], [hash, true]);
  project.benched("ab", "HEAD", "--budget=1ms");
  assert.ok(!fs.existsSync(project.path("ran")));
  project.shell("git config --global safe.directory $PWD");
  project.benched("run", "--quick");
  assert.ok(fs.existsSync(project.path("ran")));
});
