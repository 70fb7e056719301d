// Nothing is built twice. After one edited file, `ab` compiles that file and no other.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { Library } from "../support/library.js";
import { Project, needs, scripted } from "../support/project.js";

needs("meson");
needs("ccache");

const libraries = "-lbenchmark_main -lbenchmark";
const builds = {
  "CMake, with a custom command that the benchmarks do not need": {
    "CMakeLists.txt": `cmake_minimum_required(VERSION 3.20)
      project(p CXX)
      add_subdirectory(bench)
      add_custom_command(OUTPUT manual.txt COMMAND touch manual.txt)
      add_custom_target(manual DEPENDS manual.txt)\n`,
  },
  Meson: {
    "meson.build": `project('p', 'cpp')
      executable('timings', 'bench/bench.cpp', 'bench/cost.cpp', link_args: '${libraries}'.split())\n`,
  },
  "Make with ccache": {
    Makefile: `timings: bench/bench.o bench/cost.o\n\t$(CXX) $^ -o $@ ${libraries}\n%.o: %.cpp\n\tccache $(CXX) -O2 -c $< -o $@\n`,
  },
};

for (const [name, files] of Object.entries(builds)) {
  test(name, () => {
    const project = new Library();
    fs.rmSync(project.path("CMakeLists.txt"));
    for (const [file, text] of Object.entries(files)) project.write(file, text);
    const tools = new Project();
    const log = tools.path("compiled");
    tools.write("c++", `#!/bin/sh\necho "$*" >>${log}\nexec /usr/bin/g++ "$@"\n`);
    tools.shell("chmod +x c++");
    Object.assign(project.env, { CXX: tools.path("c++"), CCACHE_DIR: tools.path("ccache") });
    project.benched("init");
    project.commit("Start");
    const ab = (expected) =>
      project.run(["benched", "ab", "main", "--no-count", "--placements=0"], expected).stdout;
    project.setTime(101);
    ab(0);
    fs.rmSync(log);
    project.setTime(120);
    assert.match(ab(1), /\+20\.0%/);
    const compiled = tools
      .read("compiled")
      .split("\n")
      .filter((line) => /(^| )-c /.test(line) && !/ -E /.test(line));
    assert.deepEqual(
      compiled.map((line) => line.match(/\w+\.cpp(?![.\w])/)[0]),
      ["cost.cpp"],
    );
  });
}

test("shards that start together in one folder take turns to build", () => {
  const project = new Project();
  project.write(
    "benched.toml",
    `benchmark_paths = ["out"]
    build.command = "mkdir out && sleep 0.5 && cp ${scripted} out/bench && cp script out/bench.script"\n`,
  );
  project.write("script", "a time 1\nb time 2\nc time 3\n");
  project.shell(`run="benched run --quick --batch array --shard"
    $run 1/2 & first=$!; $run 2/2; wait $first`);
  const { status, measurements } = project.ask("show", "latest");
  assert.deepEqual([status, measurements.length], ["success", 3]);
});
