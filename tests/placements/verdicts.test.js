// What `ab` and `bisect` make of code that moved.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Placed } from "../support/placed.js";
import { Project } from "../support/project.js";

const near = (one, other) => assert.ok(Math.abs(one - other) < 1e-6, `${one} is not ${other}`);

test("a move shows both figures in either direction, and fails only as built", () => {
  const project = new Placed();
  const sides = project.buildBoth(project.useCMake(), { unused: 16 });
  if (project.row(0, ...sides).ratio_as_built < 1) sides.reverse();
  assert.match(project.benched("ab", ...sides), /0\.0% .* placement +\+\d+\.\d% as built/);
  const [base, head] = project
    .ask("history")
    .slice(-2)
    .map((run) => run.run_id);
  assert.equal(project.ask("compare", base, head, "--fail-if=2%").rows[0].verdict, "placement");
  assert.equal(project.row(0, ...[...sides].reverse()).verdict, "placement");
  assert.equal(project.ask("ab", ...sides, "--fail-if=mean:2%").rows[0].verdict, "placement");
  const asBuilt = project.row(1, ...sides, "--placements=0");
  assert.deepEqual([asBuilt.verdict, asBuilt.caveat], ["regressed", undefined]);

  project.shell(`mkdir old new; cp ${sides[0]}/bench old; cp ${sides[1]}/bench new`);
  assert.equal(project.row(1, "old/bench", "new/bench").caveat, "placement not ruled out");
  project.shell(`c++ -O0 -c cost.cpp -o ${sides[1]}/CMakeFiles/cost.dir/cost.cpp.o`);
  assert.match(project.complaint(1, "ab", ...sides, "--fail-if=2%"), /again gives other code/);
});

test("a real slowdown has its own size, also where a lucky placement hides it", () => {
  const project = new Placed();
  const build = project.useCMake();
  const sides = project.buildBoth(build, { unused: 16, work: 120 });
  const row = project.row(1, ...sides);
  assert.deepEqual([row.verdict, row.evidence], ["regressed", "placements"]);
  near(row.ratio, 1.2);

  // Three steps on in a line of four are one step back, unless the function was at its start.
  project.edit({ unused: 48, work: 120 });
  project.shell(build("build-new"));
  if (Math.abs(project.ask("ab", ...sides, "--placements=0").rows[0].ratio - 1) > 1e-6) {
    project.edit({ unused: 16 });
    project.shell(build("build-old"));
    project.edit({ work: 120 });
    project.shell(build("build-new"));
  }
  assert.equal(project.row(0, ...sides).verdict, "unchanged");
  near(project.row(1, ...sides, "--placements=8").ratio, 1.2);
});

test("a script's links are learnt as it builds, and bisect blames no commit that moved code", () => {
  const project = new Placed();
  project.useScript();
  const changes = [
    {},
    { unused: 16 },
    { unused: 32 },
    { unused: 32, work: 150 },
    { unused: 16, work: 150 },
  ];
  const commits = changes.map((change, number) => {
    project.edit(change);
    return project.commit(`Commit ${number}`);
  });
  assert.deepEqual(project.ask("bisect", commits[0], commits[1]).commits, []);
  const found = project.ask("bisect", commits[0]);
  assert.deepEqual(found.commits, [commits[3]]);
  near(found.ratio, 1.5);
});

test("each pair runs new files, on a stack of another depth, and finds what lies beside them", () => {
  const project = new Project();
  project.write("data/text", "found");
  project.write(
    "tool.cpp",
    `#include <sys/stat.h>
    #include <cstring>
    #include <fstream>
    int main(int, char** words, char** variables) {
      struct stat own;
      stat("/proc/self/exe", &own);
      std::string text;
      std::ifstream(std::string(words[0], strrchr(words[0], '/')) + "/../data/text") >> text;
      std::size_t size = 2 * strlen(words[0]);
      for (; *variables; ++variables) size += strlen(*variables);
      std::ofstream("log", std::ios::app) << own.st_ctim.tv_nsec << ' ' << size << ' ' << text << '\\n';
    }`,
  );
  project.shell("mkdir old longer; c++ tool.cpp -o old/tool; cp old/tool longer");
  project.benched("ab", "old/tool", "longer/tool", "--command=tool", "--budget=0.3s");
  const lines = project
    .read("log")
    .trim()
    .split("\n")
    .map((line) => line.split(" "));
  const distinct = (column) => new Set(lines.map((line) => line[column])).size;
  assert.ok(distinct(0) > 4 && distinct(1) > 4);
  assert.ok(lines.every(([, , text]) => text === "found"));
  assert.ok(
    lines.every(([, size], i) => size === lines[i ^ 1][1]),
    "both sides have one depth",
  );
});
