// When a build is trusted, and what may stay in the cache.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { Project } from "../support/project.js";

/** Its link step leaves an empty file and waits, while the file `hold` is in the cache's folder. */
class Built extends Project {
  constructor() {
    super();
    this.outside = this.env.XDG_CACHE_HOME;
    fs.mkdirSync(this.outside);
    this.setHeader(1);
    fs.writeFileSync(
      `${this.outside}/link`,
      `#!/bin/sh\ncd "$PWD"; [ -e ${this.outside}/hold ] && {
        trap 'touch ${this.outside}/asked; exit 1' TERM
        rm -f bench; : >bench; touch ${this.outside}/linking; sleep 60 & wait; }\nexec "$@"\n`,
      { mode: 0o755 },
    );
    this.write(
      "CMakeLists.txt",
      `cmake_minimum_required(VERSION 3.16)
      project(p CXX)
      set_property(GLOBAL PROPERTY RULE_LAUNCH_LINK ${this.outside}/link)
      add_executable(bench main.cpp)
      target_compile_definitions(bench PRIVATE TOKEN="$ENV{API_TOKEN}")
      target_link_libraries(bench benchmark)\n`,
    );
    this.setCost(100);
    this.benched("init");
    this.commit("Start");
  }

  /** As a package does, with the date of its release. */
  setHeader(factor) {
    fs.writeFileSync(`${this.outside}/factor.h`, `#define FACTOR ${factor}\n`);
    fs.utimesSync(`${this.outside}/factor.h`, factor, factor);
  }

  setCost(cost) {
    this.write(
      "main.cpp",
      `#include <benchmark/benchmark.h>
      #include "${this.outside}/factor.h"
      const char* token = TOKEN;
      void a(benchmark::State& s) { for (auto _ : s) s.SetIterationTime(${cost}e-6 * FACTOR); }
      BENCHMARK(a)->UseManualTime()->Iterations(1);
      BENCHMARK_MAIN();\n`,
    );
  }

  async stopWhileLinking(signal, ...words) {
    fs.writeFileSync(`${this.outside}/hold`, "");
    const child = spawn("benched", words, { cwd: this.folder, env: this.env, stdio: "ignore" });
    while (!fs.existsSync(`${this.outside}/linking`)) await sleep(20);
    child.kill(signal);
    await once(child, "exit");
    while (!fs.existsSync(`${this.outside}/asked`)) await sleep(20);
    fs.rmSync(`${this.outside}/hold`);
  }

  ab(expected) {
    const words = ["ab", "HEAD", "--no-count", "--placements=0", "--format=json"];
    const { stdout, stderr } = this.run(["benched", ...words], expected);
    return { ...JSON.parse(stdout).rows[0], stderr };
  }
}

test("a build in the cache that was cut short is asked to stop, and is not trusted", async () => {
  const project = new Built();
  project.setCost(300);
  await project.stopWhileLinking("SIGKILL", "ab", "HEAD");
  assert.equal(project.ab(1).verdict, "regressed");
});

test("a build in place that was cut short is done again", async () => {
  const project = new Built();
  await project.stopWhileLinking("SIGINT", "run", "--quick");
  project.shell("install -m 755 /dev/null .benched/build/bench");
  assert.equal(project.ask("run", "--quick").measurements.length, 1);
});

test("a new header or a compiler behind a link makes both sides build again", () => {
  const project = new Built();
  project.env.PATH += `:${project.outside}`;
  project.setCost(101);
  project.ab(0);
  assert.match(project.ab(0).stderr, /base .* is already built/);
  project.setHeader(2);
  project.setCost(102);
  assert.equal(project.ab(0).base, 200e-6);
  fs.copyFileSync(`${project.outside}/link`, `${project.outside}/c++`);
  assert.doesNotMatch(project.ab(0).stderr, /already built/);
});

test("a secret that was compiled in stays neither in the cache nor in a pin", () => {
  const project = new Built();
  project.env.API_TOKEN = "made_up_4711";
  project.setCost(101);
  fs.mkdirSync(`${project.outside}/benched/ccache`, { recursive: true });
  assert.match(project.ab(0).stderr, /will not be cached/);
  assert.ok(!fs.existsSync(`${project.outside}/benched/ccache`));
  assert.match(project.complaint(2, "pin"), /bench holds a secret/);
  project.run(["grep", "-rla", "made_up_4711", project.outside], 1);
});
