// No secret is stored or published, and no program's text gives orders to a CI service.
import assert from "node:assert/strict";
import { test } from "node:test";
import { hasWeb, Project } from "../support/project.js";
import { Tool } from "../support/tool.js";

const secret = "s3cr3t-value";
const assertNowhere = (project, ...folders) => project.run(["grep", "-r", secret, ...folders], 1);

test("a secret's value is masked in names, messages, defines, context and logs", () => {
  const project = new Project();
  Object.assign(project.env, { API_TOKEN: secret, KEY_SIZE: "BM_leak", SORT_KEY: "65536" });
  project.write(
    "CMakeLists.txt",
    `cmake_minimum_required(VERSION 3.20)\nproject(p CXX)\nmessage($ENV{API_TOKEN})
    add_executable(bench bench.cpp)\ntarget_link_libraries(bench benchmark)
    target_compile_definitions(bench PRIVATE LOGIN="$ENV{API_TOKEN}")\n`,
  );
  project.write(
    "bench.cpp",
    `#include <benchmark/benchmark.h>
    #include <cstdio>
    void BM_leak(benchmark::State& state) { for (auto _ : state) {} state.SetLabel(LOGIN); }
    void BM_fail(benchmark::State&) { fputs(LOGIN, stderr); std::abort(); }
    BENCHMARK(BM_leak)->Arg(65536);
    BENCHMARK(BM_fail);
    int main(int argc, char** argv) {
      benchmark::Initialize(&argc, argv);
      benchmark::AddCustomContext("login", LOGIN);
      benchmark::RunSpecifiedBenchmarks();
    }`,
  );
  project.shell(`mkdir out; export GITHUB_STEP_SUMMARY=out/summary
    { benched run --build --quick || true; benched ab build build --budget 1ms -o out/ab.xml || true
      for round in 1 2; do benched run --quick --command "echo $API_TOKEN"; done
      benched compare --format markdown; benched export; } > out/said 2>&1`);
  if (hasWeb) project.benched("report", "-o", "out/site");
  assertNowhere(project, ".benched", "out", project.env.XDG_CACHE_HOME);
  assert.match(project.read("out/said"), /BM_leak\/65536[^]*command::echo \*\*\*/);
});

test("a run that was stored with a secret is published without it", () => {
  const project = new Project();
  project.benched("run", "--quick", "--command", `true ${secret}`);
  project.env.DB_PASSWORD = secret;
  project.benched("run", "--quick", "--command", `true ${secret}`);
  assert.deepEqual(
    project.ask("compare").rows.map((row) => [row.id, row.base > 0]),
    [["command::true ***", true]],
  );
});

test("an address's password reaches git, and neither a mirror nor an experiment's copies", () => {
  const project = new Tool();
  // Stands in for a server: it serves the repository only to the right password.
  project.write(
    "bin/git-remote-vault",
    `#!/bin/sh\ncase $2 in *:${secret}@*) ;; *) exit 1;; esac
    read -r line; printf 'connect\\n\\n'; read -r line; echo; exec git upload-pack ${project.library("lib", 1)}\n`,
  );
  project.write(
    "experiment.toml",
    `name = "e"
    [defaults]\nsources.lib = { repository = "vault://user:${secret}@host/lib", branch = "main" }
    command = "cat cost"\nenv = { SERVICE_KEY = "${secret}-2" }
    [[runs]]\nname = "a"\n`,
  );
  project.shell(
    `chmod +x bin/*; PATH=$PWD/bin:$PATH benched experiment run experiment.toml --output out`,
  );
  assertNowhere(project, "out", ".benched", project.outside("benched"));
  assert.match(project.read("out/experiment.toml"), /vault:\/\/user@host/);
});

test("names and stderr cannot start a workflow command, and data keeps its value", () => {
  const project = new Project();
  project.env.GITHUB_ACTIONS = "true";
  const orders = /^\s*::|##(vso)?\[/m;
  project.write("bad", "echo ' ::error::a' >&2; echo 'b ##[error]c ##vso[task.x]' >&2; exit 1\n");
  const { stdout, stderr } = project.run(["benched", "run", "--quick", "--command", "sh bad"], 4);
  assert.match(stdout, /error::a/);
  assert.doesNotMatch(stdout + stderr, orders);
  const name = "::warning::##[error]x";
  project.write("a.json", JSON.stringify({ [name]: { latency: { value: 1 } } }));
  project.benched("import", "a.json");
  for (const words of [["show"], ["export"], ["report"], ["show", "--format", "json"]])
    assert.doesNotMatch(project.benched(...words), orders);
  assert.equal(project.ask("show").measurements[0].id, name);
});
