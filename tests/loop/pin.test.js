import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { Edited } from "../support/edited.js";
import { needs } from "../support/project.js";
import { Tool } from "../support/tool.js";

needs("valgrind");

test("ab builds in place, and pairs with the pinned build through any number of edits", () => {
  for (const link of ["", "-Wl,--disable-new-dtags"]) {
    const project = new Edited(link);
    project.write("benched.toml", `build.command = "${Edited.build}"\nkeep_builds = 0\n`);
    const commit = project.commit("Start");
    assert.match(project.complaint(2, "ab"), /benched ab main.*benched pin/);
    assert.match(project.complaint(0, "pin"), /makes a quick one[^]*pinned run/);
    for (const time of [80, 130]) {
      project.writeCost(time);
      const { row, base } = project.judged(time > 100 ? 1 : 0, "ab", "--fail-if=5%");
      assert.ok(Math.abs(row.ratio - time / 100) < 0.005, String(row.ratio));
      const { subject } = project.ask("show", base);
      assert.deepEqual([subject.revision, subject.dirty], [commit, false]);
      project.quick();
    }
    assert.equal(project.ask("ab", "bench::steady/iterations:1/manual_time").rows.length, 1);
    project.benched("pin", "--remove");
    project.complaint(2, "ab");
  }
});

test("the command that ab suggests against a pin works", () => {
  const project = new Edited();
  project.commit("Start");
  project.benched("pin");
  // The suggestion comes with a function to blame, so there must be real work.
  project.edit("({ for (volatile int i = 0; i < 3000000; ++i); 200; })");
  const { stdout } = project.run(["benched", "ab", "--fail-if=5%"], 1);
  const [, command] = /^ +(benched explain --since-pin .*)$/m.exec(stdout);
  assert.match(project.shell(command).stdout, /instructions an iteration/);
});

test("a run whose files are gone is refused, and the pin stays", () => {
  const project = new Edited();
  project.commit("Start");
  const { run_id } = project.ask("run", "--quick");
  project.edit(200);
  project.quick();
  fs.rmSync(`${project.env.XDG_CACHE_HOME}/benched/kept`, { recursive: true });
  project.benched("pin");
  assert.match(project.complaint(2, "pin", run_id), /does not have.*libcost.so.*benched ab \w{8}/);
  assert.equal(project.judged(0, "ab").row.verdict, "unchanged");
});

test("a compiled command is pinned, and a script is never compared with itself", () => {
  const project = new Tool("cat cost", "cc tool.c -o tool");
  project.commit("Start");
  project.benched("run", "--quick", "--no-build");
  assert.match(project.complaint(2, "pin"), /no compiled program/);
  const write = (cost) =>
    project.write(
      "tool.c",
      `#include <stdio.h>\n#include <stdlib.h>
      int main() { fputs("{\\"cost\\": ${cost}}", fopen(getenv("BENCHED_RESULTS"), "w")); }`,
    );
  write(1);
  project.write(".gitignore", "/tool\n");
  project.write(
    "benched.toml",
    project.read("benched.toml").replace("}]", '}, { name = "c", command = "./tool" }]'),
  );
  project.benched("run", "--quick", "--build");
  project.benched("pin");
  write(2);
  const { stdout, stderr } = project.run(
    ["benched", "ab", "--fail-if=cost:5%", "--format=json"],
    1,
  );
  assert.deepEqual(
    JSON.parse(stdout).rows.map(({ id, verdict }) => [id, verdict]),
    [
      ["command::c", "regressed"],
      ["command::tool", "added"],
    ],
  );
  assert.match(stderr, /the pin has no program of the command 'tool'/);
});
