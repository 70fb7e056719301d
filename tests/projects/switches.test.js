// `init` asks the build system where the benchmarks are, or says what is missing.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Project, needs } from "../support/project.js";

needs("GoogleTest", new Project().shell("pkg-config --libs gtest || true").stdout);
needs("meson");

const benchmark = (body = "") => `#include <benchmark/benchmark.h>
  void parse(benchmark::State& state) { ${body} for (auto _ : state) state.SetIterationTime(1e-6); }
  BENCHMARK(parse)->UseManualTime()->Iterations(1);\n`;
const target = `find_package(benchmark REQUIRED)
  add_executable(timings bench.cpp)
  target_link_libraries(timings benchmark::benchmark_main)`;

function withCMake(code, folder = ".") {
  const project = new Project();
  project.write(
    `${folder}/CMakeLists.txt`,
    `cmake_minimum_required(VERSION 3.16)\nproject(p CXX)\n${code}\n`,
  );
  project.write(`${folder}/bench.cpp`, benchmark());
  return project;
}
const switchesOf = (project) => project.read("benched.toml").match(/(?<=-D)(?!CMAKE)\S+/g) ?? [];
const measured = (project) => project.ask("run", "--quick").measurements.map(({ name }) => name);
const parse = ["parse/iterations:1/manual_time"];

test("switches behind a developer switch and a macro are found, and only those that matter stay", () => {
  const project = withCMake(`option(P_TESTS "" OFF)
    option(P_EXTRAS "" OFF)
    option(P_MAINTAINER "" OFF)
    macro(declare name)
      set(P_\${name} OFF CACHE BOOL "")
    endmacro()
    if(P_MAINTAINER)
      declare(BENCHMARKS)
    endif()
    if(P_MAINTAINER AND P_BENCHMARKS)
      ${target}
    endif()`);
  assert.match(project.benched("init"), /Found 1 benchmark target: timings\n$/);
  assert.deepEqual(switchesOf(project), ["P_BENCHMARKS=ON", "P_MAINTAINER=ON"]);
  assert.deepEqual(measured(project), parse);
});

test("a project in a subfolder is found from the top", () => {
  const project = withCMake(target, "lang/cpp");
  project.benched("init");
  assert.deepEqual(measured(project), parse);
});

test("Meson's options are turned on too", () => {
  const project = new Project();
  project.write("bench.cpp", benchmark());
  project.write("meson_options.txt", "option('benchmarks', type: 'boolean', value: false)\n");
  project.write(
    "meson.build",
    `project('p', 'cpp')
    if get_option('benchmarks')
      executable('timings', 'bench.cpp', link_args: ['-lbenchmark_main', '-lbenchmark'])
    endif\n`,
  );
  assert.match(project.benched("init"), /Found 1 benchmark target: timings/);
  assert.deepEqual(measured(project), parse);
});

for (const [name, code, message] of [
  ["no benchmarks", 'option(P_TESTS "" OFF)', /no CMake target links .*, even with P_TESTS=ON/],
  [
    "a missing package",
    'option(P_BENCH "" OFF)\nif(P_BENCH)\nfind_package(Nowhere REQUIRED)\nendif()',
    /with P_BENCH=ON: the package Nowhere is missing/,
  ],
  ["an empty submodule", "add_subdirectory(lib)", /lib is empty.*git submodule update/],
  [
    "a failed download",
    `include(FetchContent)
    file(DOWNLOAD file:///nowhere/tools.cmake \${CMAKE_BINARY_DIR}/tools.cmake EXPECTED_MD5 ${"0".repeat(32)})`,
    /may download[^]*could not download tools.cmake/,
  ],
]) {
  test(`init names ${name}, and recommends no build`, () => {
    const project = withCMake(code);
    project.env.COLUMNS = "300";
    project.shell("mkdir lib");
    const { stdout, stderr } = project.run(["benched", "init"]);
    assert.match(stderr, message);
    assert.doesNotMatch(stdout, /benched run/);
  });
}

test("a module that a benchmark opens is built", () => {
  const project = withCMake(`${target}\nadd_library(codec MODULE codec.cpp)`);
  project.write("codec.cpp", "int codec;\n");
  project.benched("init");
  measured(project);
  assert.ok(project.has(".benched/build/libcodec.so"));
});

test("benchmarks in a GoogleTest program are measured without its tests", () => {
  const project = withCMake(`add_executable(unit_tests bench.cpp)
    target_link_libraries(unit_tests gtest benchmark)`);
  project.write(
    "bench.cpp",
    `${benchmark()}#include <gtest/gtest.h>
    TEST(parser, works) { abort(); }
    int main(int argc, char** argv) {
      testing::InitGoogleTest(&argc, argv);
      benchmark::Initialize(&argc, argv);
      if (!benchmark::GetBenchmarkFilter().empty()) benchmark::RunSpecifiedBenchmarks();
      return RUN_ALL_TESTS();
    }\n`,
  );
  project.benched("init");
  assert.deepEqual(measured(project), parse);
});

for (const [name, body, code, message] of [
  ["a filter", 'RunSpecifiedBenchmarks("parse");', 2, /whatever --benchmark_filter says/],
  [
    "two batches",
    'ConsoleReporter r; RunSpecifiedBenchmarks(&r); ClearRegisteredBenchmarks(); RegisterBenchmark("b", parse)->UseManualTime()->Iterations(1); RunSpecifiedBenchmarks(&r);',
    4,
    /RunSpecifiedBenchmarks more than once/,
  ],
  ["arguments", "if (argc < 2) return 1; RunSpecifiedBenchmarks();", 4, /If it needs arguments/],
]) {
  test(`a main with ${name} of its own gets a message that says so`, () => {
    const project = new Project();
    project.env.COLUMNS = "300";
    project.write(
      "bench.cpp",
      `${benchmark()}int main(int argc, char** argv) { using namespace benchmark; Initialize(&argc, argv); ${body} }`,
    );
    project.shell("c++ bench.cpp -o bench -lbenchmark");
    const { stdout, stderr } = project.run(["benched", "run", "--quick", "./bench"], code);
    assert.match(stdout + stderr, message);
  });
}
