// What `cmake --install` puts beside the program, used by the real man, shells and CMake.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { Library } from "../support/library.js";
import { Project, buildDir, commandNames, hasWeb, needs } from "../support/project.js";

for (const program of ["man", "zsh", "fish"]) needs(program);

const home = new Project();
home.run(["cmake", "--install", buildDir, "--prefix", home.path("first")]);
fs.renameSync(home.path("first"), home.path("my tools"));
home.env.PATH = `${home.path("my tools/bin")}:${process.env.PATH}`;
home.env.SHARE = home.path("my tools/share");
home.write("some-file", "");

const flagsOf = (name) =>
  [...home.benched(name, "--help").matchAll(/^ {2}(?:-\w,)?(--[a-z-]+)/gm)].map(([, flag]) => flag);

test("the man page has every command and flag, and groff has no complaint", () => {
  const page = home.shell('MANWIDTH=200 man --warnings -M "$SHARE/man" benched');
  assert.equal(page.stderr, "");
  const sections = page.stdout.split(/^ {3}benched /m);
  assert.ok(commandNames().length > 20);
  for (const name of commandNames()) {
    const section = sections.find((text) => text.split(/\s/)[0] === name);
    for (const flag of flagsOf(name).slice(1)) assert.ok(section.includes(flag), `${name} ${flag}`);
  }
});

/** Types the line and a Tab, and returns what the shell made of it. */
function pressTab(shell, setup, line) {
  const script = `zmodload zsh/zpty
    zpty terminal "TERM=xterm ${shell}"
    zpty -w terminal $1
    zpty -w terminal 'benched() { echo "<$*>" >typed; exit; }; echo RE""ADY'
    zpty -r terminal seen '*READY*'
    zpty -w terminal $2$'\\t'
    while zpty -r terminal seen; do :; done`;
  home.run(["timeout", "60", "zsh", "-fc", script, "zsh", setup, line]);
  return home.read("typed").trim().slice(1, -1);
}

const complete = {
  bash: (line) => pressTab("bash --norc", '. "$SHARE/bash-completion/completions/benched"', line),
  zsh: (line) =>
    pressTab(
      "zsh -f",
      'fpath+=("$SHARE/zsh/site-functions"); autoload compinit; compinit -u -D',
      line,
    ),
  fish(line) {
    const script = 'source "$SHARE/fish/vendor_completions.d/benched.fish"; complete -C $argv[1]';
    const offers = home.run(["fish", "--no-config", "-c", script, line]).stdout;
    return line.slice("benched ".length).replace(/\S*$/, offers.trim().replace(/\t.*/g, ""));
  },
};

for (const [shell, completed] of Object.entries(complete)) {
  test(`${shell} completes commands, flags, choices and files`, () => {
    for (const [typed, expected] of [
      ["doct", "doctor"],
      ["ab main --fail-inc", "ab main --fail-inconclusive"],
      ["compare --format ju", "compare --format junit"],
      ["export --format=par", "export --format=parquet"],
      ["store ver", "store verify"],
      ["import some-f", "import some-file"],
      ["run --config some-f", "run --config some-file"],
    ]) {
      assert.equal(completed(`benched ${typed}`), expected);
    }
  });
}

test("find_package(benched) gives targets that build, run and report", () => {
  const library = new Library();
  library.env.PATH = home.env.PATH;
  library.write(
    "CMakeLists.txt",
    `cmake_minimum_required(VERSION 3.16)
    project(parser CXX)
    find_package(benched 0.1 REQUIRED)
    add_subdirectory(bench)
    benched_add_benchmarks(TARGETS bench)
    add_executable(second bench/bench.cpp bench/cost.cpp)
    target_link_libraries(second benchmark_main benchmark)
    benched_add_benchmarks(TARGETS second RUN_ARGS --label "from=the build")
    benched_add_benchmarks(NAME alone TARGETS second OUTPUT site REPORT_ARGS --latest 1)\n`,
  );
  const targets = ["benched-run", "benched-quick", "benched-report", "alone-quick", "alone-report"];
  library.shell(`cmake -B "out dir" -DCMAKE_BUILD_TYPE=Release
    for target in ${targets.filter((name) => hasWeb || !name.endsWith("-report")).join(" ")}; do
      cmake --build "out dir" --target $target
    done`);
  const runs = library.ask("history");
  assert.deepEqual(
    runs.map((run) => [run.mode.quick, run.counts.benchmarks, run.suite.labels.from]),
    [
      [false, 2, "the build"],
      [true, 2, "the build"],
      [true, 1, undefined],
    ],
  );
  if (hasWeb) {
    assert.equal(library.json("out dir/benched-html/data/report.json").runs.length, 2);
    assert.equal(library.json("out dir/site/data/report.json").runs.length, 1);
  }

  library.write(
    "CMakeLists.txt",
    "project(p NONE)\nfind_package(benched)\nbenched_add_benchmarks(bench)",
  );
  assert.match(library.shell("cmake -B wrong", 1).stderr, /Write benched_add_benchmarks\(TARGETS/);
});
