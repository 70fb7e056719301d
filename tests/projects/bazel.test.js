// A project that only Bazel builds, with the real Bazel and no network.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { Project, needs } from "../support/project.js";

needs("bazel");

/** The rules that Bazel would download only pass on to those that it has built in. */
function keepBazelOffline(project) {
  const stubs = new Project();
  const passOn = (...rules) =>
    rules.map((rule) => `def ${rule}(**given):\n  native.${rule}(**given)\n`).join("");
  for (const file of ["WORKSPACE", "cc/BUILD", "java/BUILD"]) stubs.write(file, "");
  stubs.write(
    "cc/defs.bzl",
    passOn("cc_binary", "cc_library", "cc_toolchain", "cc_toolchain_suite"),
  );
  stubs.write(
    "java/defs.bzl",
    passOn("java_import", "java_runtime", "java_toolchain", "java_binary"),
  );
  project.write(
    ".bazelrc",
    `common --experimental_repository_disable_download
common --override_repository=rules_cc=${stubs.folder} --override_repository=rules_java=${stubs.folder}\n`,
  );
}

const project = new Project();
keepBazelOffline(project);
project.write("WORKSPACE", 'workspace(name = "parser")\n');
// A CMake file without benchmarks must not win.
project.write("CMakeLists.txt", "cmake_minimum_required(VERSION 3.16)\nproject(parser NONE)\n");
project.write(
  "BUILD",
  `cc_library(name = "benchmark", linkopts = ["-lbenchmark_main", "-lbenchmark"], visibility = ["//visibility:public"])
genrule(name = "broken", outs = ["never"], cmd = "false")\n`,
);
for (const name of ["text", "io/disk"]) {
  project.write(
    `${name}/BUILD`,
    'cc_binary(name = "bench", srcs = ["bench.cc", "cost.cc"], data = ["factor"], deps = ["//:benchmark"])\n',
  );
  project.write(`${name}/factor`, "2");
  project.write(`${name}/cost.cc`, "double cost() { return 50e-9; }\n");
  project.write(
    `${name}/bench.cc`,
    `#include <benchmark/benchmark.h>
    #include <fstream>
    double cost();
    void parse(benchmark::State& state) {
      double factor = 0;
      std::ifstream(std::string(getenv("RUNFILES_DIR")) + "/parser/${name}/factor") >> factor;
      if (!std::ifstream("${name}/bench")) state.SkipWithError("not among the runfiles");
      for (auto _ : state) state.SetIterationTime(cost() * factor);
    }
    BENCHMARK(parse)->UseManualTime()->Iterations(1);\n`,
  );
}
project.commit("Start");

function assertNoServerIsLeft() {
  for (const pid of fs.readdirSync("/proc").filter(Number)) {
    const { stdout } = project.shell(`cat /proc/${pid}/cmdline || true`);
    assert.ok(!stdout.includes(project.folder), stdout);
  }
}

test("init finds the targets by query, and run builds only those and gives them their runfiles", () => {
  assert.match(project.benched("init"), /2 benchmark targets: \/\/io\/disk:bench, \/\/text:bench/);
  project.commit("Add benched");
  const { measurements, environment } = project.ask("run", "--quick");
  assert.deepEqual(
    measurements.map(({ group, measures }) => [group, Math.round(measures.time.samples[0] * 1e9)]),
    [
      ["io.disk.bench", 100],
      ["text.bench", 100],
    ],
  );
  assert.equal(environment.executables[0].build_type, "opt");
  assert.ok(environment.executables[0].flags.includes("-O2"));
  assert.equal(project.shell("git status --porcelain").stdout, "");
  assertNoServerIsLeft();
});

test("ab compiles only the edited file, and confirms a change by relinking", () => {
  project.write("text/cost.cc", "double cost() { return 60e-9; }\n");
  const { stdout, stderr } = project.run(
    ["benched", "ab", "main", "--no-count", "--format=json"],
    1,
  );
  const { rows } = JSON.parse(stdout);
  assert.deepEqual(
    rows.map(({ verdict }) => verdict),
    ["regressed", "unchanged"],
  );
  assert.match(stderr, /relinking both sides/);
  assert.equal(rows[0].caveat, undefined);
  const logs = project.shell("cat $XDG_CACHE_HOME/benched/*/{base,head}/build.log").stdout;
  assert.deepEqual(
    [...logs.matchAll(/(\d+) (?:[\w-]+sandbox|local)/g)].map(([, actions]) => actions),
    ["2"],
    logs,
  );
  assertNoServerIsLeft();
});
