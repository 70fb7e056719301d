// `init` builds as the user does, and no more than the benchmarks need.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { Library } from "../support/library.js";
import { needs } from "../support/project.js";

needs("meson");

/** Its time is a define, which each way of configuring it must bring along. */
function configurable(code = "") {
  const project = new Library();
  project.write("bench/cost.cpp", "double cost() { return COST * 1e-9; }\n");
  const listing = project.read("CMakeLists.txt");
  project.write(
    "CMakeLists.txt",
    listing.replace("if(parser_", `${code}\nadd_compile_definitions(COST=\${COST})\nif(parser_`),
  );
  return project;
}

/** In the user's tree, and in a checkout. */
function times(project) {
  project.commit("Add benched");
  const own = project.ask("run", "--quick").measurements[0].measures.time.stats.median;
  const [{ base, head }] = project.ask("ab", "HEAD", "HEAD").rows;
  return [own, base, head].map((seconds) => Math.round(seconds * 1e9));
}

test("init takes the preset that suits benchmarks, with what it inherits", () => {
  const project = configurable();
  const release = { CMAKE_BUILD_TYPE: "Release" };
  const onWindows = { type: "equals", lhs: "${hostSystemName}", rhs: "Windows" };
  const configurePresets = [
    { name: "base", hidden: true, generator: "Ninja", cacheVariables: { COST: "7" } },
    { name: "debug", inherits: "base", cacheVariables: { CMAKE_BUILD_TYPE: "Debug", COST: "1" } },
    { name: "release-asan", inherits: "base", cacheVariables: { ...release, COST: "2" } },
    { name: "release-x", inherits: "base", cacheVariables: release, condition: onWindows },
    ...[
      { type: "notEquals", lhs: "$env{VCPKG_ROOT}", rhs: "" },
      { type: "matches", string: "${hostSystemName}", regex: "Darwin|Windows" },
      { type: "notInList", string: "Linux", list: ["${hostSystemName}"] },
    ].map((condition, i) => ({ name: `bench${i}`, cacheVariables: release, condition })),
    { name: "fast", inherits: ["base"], cacheVariables: release },
  ];
  const presets = `\uFEFF${JSON.stringify({ version: 3, configurePresets })}`;
  project.write("CMakePresets.json", presets.replace("{", "{ /* Ours */"));
  project.benched("init");
  assert.match(project.read("benched.toml"), /cmake --preset fast /);
  // Only some releases of CMake allow the comment.
  project.write("CMakePresets.json", presets);
  assert.deepEqual(times(project), [7, 7, 7]);
  assert.equal(project.shell("git status --porcelain").stdout, "");
});

test("init carries a toolchain, a prefix path and changed options over, and leaves the folder", () => {
  const project = configurable(`find_package(dependency REQUIRED)
    option(DOUBLE "" OFF)
    option(UNTOUCHED "" ON)
    set(LEVEL 1 CACHE STRING "")
    math(EXPR COST "\${FROM_TOOLCHAIN} + \${FROM_PACKAGE} + \${LEVEL} + \${GIVEN}")
    if(DOUBLE)
      math(EXPR COST "2 * \${COST}")
    endif()`);
  project.write("cmake/my toolchain.cmake", "set(FROM_TOOLCHAIN 1000)\n");
  project.write("build/deps/dependency-config.cmake", "set(FROM_PACKAGE 200)\n");
  project.commit("Start");
  project.shell(`cmake -B build -G "Ninja Multi-Config" -DDOUBLE=yes -DLEVEL=30 -DGIVEN=4 -DAPI_TOKEN=abcdef123 \\
    --toolchain "$PWD/cmake/my toolchain.cmake" -DCMAKE_PREFIX_PATH="$PWD/build/deps"`);
  const folder = () => project.shell("find build -type f -exec sha256sum {} + | sort").stdout;
  const before = folder();
  assert.match(project.complaint(0, "init"), /leaving out API_TOKEN/);
  const config = project.read("benched.toml");
  assert.match(config, /-DCMAKE_TOOLCHAIN_FILE="\$PWD\/cmake\/my toolchain.cmake"/);
  assert.doesNotMatch(config, /UNTOUCHED|abcdef123/);
  assert.deepEqual(times(project), [2468, 2468, 2468]);
  assert.equal(folder(), before);
});

test("only the project's benchmarks are built, and an edit of C++ configures nothing", () => {
  const project = configurable(`file(APPEND "$ENV{HOME}/.configured" x)
    add_executable(unit_tests broken.cpp)
    file(STRINGS cost.h COST)
    find_package(benchmark REQUIRED)
    add_subdirectory(third_party/lib)`);
  project.write(".gitignore", ".configured\n");
  project.write("cost.h", "5\n");
  project.write("broken.cpp", "#error\n");
  project.write(
    "third_party/lib/CMakeLists.txt",
    "add_executable(theirs ../../broken.cpp)\ntarget_link_libraries(theirs benchmark::benchmark)\n",
  );
  project.benched("init");
  project.write(".configured", "");
  project.commit("Start");
  const head = () => Math.round(project.ask("ab", "HEAD", "--fail-if", "9999%").rows[0].head * 1e9);
  project.write("bench/cost.cpp", "double cost() { return (COST + 1) * 1e-9; }\n");
  assert.equal(head(), 6);
  project.write("bench/cost.cpp", "double cost() { return (COST + 2) * 1e-9; }\n");
  assert.equal(head(), 7);
  assert.equal(project.read(".configured"), "xx");
  project.write("cost.h", "50\n");
  assert.equal(head(), 52, "CMake reads this header itself");
});

test("Meson keeps its options, and its subprojects' benchmarks are neither built nor run", () => {
  const project = configurable();
  fs.rmSync(project.path("CMakeLists.txt"));
  const program = (name, folder) =>
    `executable('${name}', '${folder}bench.cpp', '${folder}cost.cpp', link_args: ['-lbenchmark_main', '-lbenchmark'],`;
  project.write("meson_options.txt", "option('cost', type: 'string', value: '1')\n");
  project.write(
    "meson.build",
    `project('parser', 'cpp')\nsubproject('lib')\n${program("ours", "bench/")} cpp_args: '-DCOST=' + get_option('cost'))\n`,
  );
  project.write(
    "subprojects/lib/meson.build",
    `project('lib', 'cpp')\n${program("theirs", "")} cpp_args: '-DCOST=1')\n`,
  );
  project.shell("cp bench/*.cpp subprojects/lib; meson setup build -Dcost=9; ninja -C build");
  assert.doesNotMatch(project.benched("list"), /theirs/);
  assert.match(project.benched("list", "build/subprojects/lib"), /theirs/);
  project.benched("init");
  assert.deepEqual(times(project), [9, 9, 9]);
  assert.ok(!project.has(".benched/build/subprojects/lib/theirs"));
});

test("a submodule's benchmarks are passed over, also where all executables share a folder", () => {
  const project = configurable(`set(COST 1)
    set(CMAKE_RUNTIME_OUTPUT_DIRECTORY \${CMAKE_BINARY_DIR}/bin)
    find_package(benchmark REQUIRED)
    add_subdirectory(libs/json)`);
  project.write("libs/json/.git", "");
  project.write(
    "libs/json/CMakeLists.txt",
    "add_executable(theirs ../../bench/bench.cpp)\ntarget_sources(theirs PRIVATE cost.cpp)\ntarget_link_libraries(theirs benchmark::benchmark_main)\n",
  );
  project.setTime(1);
  project.shell(`cp bench/cost.cpp libs/json; cmake -B build -G Ninja -Dparser_BUILD_BENCHMARKS=ON
    cmake --build build`);
  const { stdout, stderr } = project.run(["benched", "list"]);
  assert.match(stdout, /bench::/);
  assert.doesNotMatch(stdout, /theirs/);
  assert.match(stderr, /skipping the benchmarks of build\/libs\/json/);
});

test("the base is not labelled with a branch that starts at it", () => {
  const project = new Library();
  project.benched("init");
  project.commit("Start");
  project.shell("git switch -qc topic");
  project.setTime(101);
  const text = project.benched("ab", "main", "--no-count", "--placements=0");
  assert.match(text, /^Head .* topic@/m);
  assert.doesNotMatch(text, /^Base .*topic/m);
});
