// `benched init` on projects as people have them. Each config must then work.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { Library } from "../support/library.js";
import { Project, needs, scripted } from "../support/project.js";

needs("meson");

const medianOf = (project, ...flags) =>
  project.ask("run", "--quick", ...flags).measurements[0].measures.time.stats.median;

test("a fresh CMake project gets a first run, a gate, a backfill, a bisect and a report", () => {
  const project = new Library();
  project.commit("Start");
  assert.match(project.benched("init"), /Wrote benched.toml[^]*benched run --build --quick/);
  const config = project.read("benched.toml");
  assert.match(config, /-Dparser_BUILD_BENCHMARKS=ON/);
  assert.doesNotMatch(config, /SYSTEM/);
  assert.ok(config.split("\n").length < 25);
  assert.match(project.complaint(2, "run", "--no-build"), /benched run --build/);
  assert.equal(medianOf(project), 100 * 1e-9);
  const good = project.commit("Add benched");

  project.shell("git checkout -q -b feature");
  project.setTime(104);
  project.benched("ab", "main");
  project.setTime(120);
  assert.match(project.complaint(1, "ab", "main"), /BM_parse.* fails median:5%/);
  const culprit = project.commit("Check bounds");
  project.commit("Reword");

  const steps = project.ask("run", "--revisions", "main..feature");
  assert.deepEqual(
    steps.map((step) => step.outcome),
    ["measured", "measured"],
  );
  assert.deepEqual(project.ask("bisect", good).commits, [culprit]);
  const report = project.ask("report");
  const machines = report.contexts.filter(({ machine }) => !machine.startsWith("Valgrind"));
  assert.equal(machines.length, 1, "the first run and the backfill are comparable");
});

test("init takes flags from an existing build, and leaves that as it is", () => {
  const project = new Library();
  const build = (folder, flags) =>
    project.shell(
      `cmake -B "${folder}" -Dparser_BUILD_BENCHMARKS=ON ${flags}; cmake --build "${folder}"`,
    );
  const checks = () =>
    Object.fromEntries(
      project.ask("doctor", "--budget", "10ms").checks.map(({ name, finding }) => [name, finding]),
    );
  build("my debug", "-DCMAKE_BUILD_TYPE=Debug");
  project.benched("init");
  assert.equal(checks().build, "no benchmark executable is built");
  assert.equal(medianOf(project, "--build"), 100 * 1e-9);
  assert.match(project.read("my debug/CMakeCache.txt"), /CMAKE_BUILD_TYPE:STRING=Debug/);
  assert.equal(checks().build, "optimized");
  assert.doesNotMatch(project.read("benched.toml"), /falign/);
  project.env.BENCHED_BENCHMARK_PATHS = "my debug";
  assert.equal(checks().build, "bench is a debug build");
  delete project.env.BENCHED_BENCHMARK_PATHS;

  fs.rmSync(project.path(".benched/build"), { recursive: true });
  build("out/fast", "-DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_FLAGS=-fno-plt");
  const before = project.read("out/fast/CMakeCache.txt");
  project.benched("init", "--force");
  const [built] = project.ask("run", "--quick").environment.executables;
  assert.ok(built.flags.includes("-fno-plt"));
  assert.equal(project.read("out/fast/CMakeCache.txt"), before);
});

test("Meson and Make projects build and run", () => {
  const meson = new Library();
  fs.rmSync(meson.path("CMakeLists.txt"));
  meson.write(
    "meson.build",
    `project('parser', 'cpp')
    executable('timings', 'bench/bench.cpp', 'bench/cost.cpp', link_args: ['-lbenchmark_main', '-lbenchmark'])\n`,
  );
  const make = new Project();
  make.write("Makefile", `bench:\n\tcp ${scripted} bench\n`);
  make.write("bench.script", "a time 100\n");
  for (const project of [meson, make]) {
    project.benched("init");
    assert.equal(medianOf(project, "--build"), 100 * 1e-9);
    assert.equal(medianOf(project, "--build"), 100 * 1e-9);
  }
});

test("nothing is replaced without --force, and a refusal writes nothing", () => {
  const project = new Project();
  assert.match(project.benched("init"), /no build system or benchmark here/);
  project.benched("history");
  project.benched("init");
  project.write("benched.toml", "machine = 'mine'\n");
  assert.match(project.complaint(2, "init"), /benched.toml exists already; --force/);
  assert.match(project.complaint(2, "init", "--ci", "github"), /needs a git repo/);
  assert.match(project.complaint(2, "init", "--ci", "jenkins"), /github/);
  project.commit("Start");
  assert.match(project.complaint(0, "init", "--ci", "github"), /no \[gate\] fail_if/);
  assert.equal(project.read("benched.toml"), "machine = 'mine'\n");

  fs.rmSync(project.path("benched.toml"));
  project.write(".github/workflows/benched.yml", "name: Mine\n");
  project.complaint(2, "init", "--ci", "github");
  assert.ok(!project.has("benched.toml"));
  assert.equal(project.read(".github/workflows/benched.yml"), "name: Mine\n");
});

test("a project in a subfolder gets its config there, and its pipeline at the top", () => {
  const project = new Project();
  project.write("libs/parser/bench.cpp", "");
  project.write(
    "libs/parser/CMakeLists.txt",
    '\uFEFFPROJECT(parser CXX)\r\nOPTION (WITH_BENCH "")\r\nIF(WITH_BENCH)\r\n' +
      "ADD_EXECUTABLE(bench bench.cpp)\r\nTARGET_LINK_LIBRARIES(bench benchmark)\r\nENDIF()\r\n",
  );
  project.commit("Start");
  project.shell("git branch -m trunk; cd libs/parser; benched init --ci github");
  assert.match(project.read("libs/parser/benched.toml"), /-DWITH_BENCH=ON/);
  const workflow = project.read(".github/workflows/benched.yml");
  assert.match(workflow, /BENCHED_CONFIG: "libs\/parser\/benched.toml"/);
  assert.match(workflow, /branches: \["trunk"\]/);
});

test("a build that fails shows the end of its log, and stores no run", () => {
  const project = new Project();
  project.write("benched.toml", "build.command = 'echo no compiler; false'\n");
  assert.match(project.complaint(5, "run", "--build"), /the project failed[^]*no compiler/);
  assert.deepEqual(project.ask("history"), []);
});

test("after a first build that failed, the next run builds again", () => {
  const project = new Library();
  project.benched("init");
  project.setTime("unknown");
  project.complaint(5, "run", "--quick");
  project.setTime(100);
  assert.equal(medianOf(project), 100 * 1e-9);
});
