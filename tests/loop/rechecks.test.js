import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { Edited } from "../support/edited.js";

const near = (value, wanted) => assert.ok(Math.abs(value / wanted - 1) < 0.005, String(value));

function measuredOnce(link) {
  const project = new Edited(link);
  project.commit("Start");
  project.quick();
  return project;
}

test("a slowdown is found in pairs against the kept library, though noise hid most of it", () => {
  for (const link of ["", "-Wl,--disable-new-dtags"]) {
    const project = measuredOnce(link);
    project.edit(120);
    project.setMachine(0.87, 1);
    assert.match(project.quick(), /Slower\n {2}- bench::parse\S* \+(19|20)\.\d% \(\+/);
    fs.rmSync(project.path("build"), { recursive: true });
    fs.rmSync(project.env.XDG_CACHE_HOME, { recursive: true });
    const { row, rows, advice } = project.gate(1);
    near(row.ratio, 1.2);
    assert.deepEqual([row.evidence, row.rechecked, advice], ["alone", true, undefined]);
    assert.equal(rows.find(({ id }) => id.includes("steady")).rechecked, undefined);
    near(project.judged(1, "compare", "--fail-if=items_per_second:10%").row.ratio, 1 / 1.2);
  }
});

test("a machine that has become slower fails no edit, and hides no improvement", () => {
  const project = measuredOnce();
  project.edit(100, "", "int unused;");
  project.setMachine(1.5);
  assert.match(project.quick(), /\nNothing got faster or slower since run \w+ .*\n$/);
  near(project.gate(0).row.ratio, 1);
  project.judged(0, "compare", "--fail-if=items_per_second:10%", "--fail-if=mean:10%");
  project.edit(80);
  project.setMachine(3);
  assert.match(project.quick(), /Faster\n {2}- bench::parse\S* -(20\.|19\.9)/);
});

test("the same code with the same inputs has not regressed, whatever the machine does", () => {
  const project = measuredOnce();
  project.setMachine(1.5);
  assert.match(project.quick(), /Nothing got faster or slower/);
  assert.equal(project.visits, 1);
  const { row } = project.gate(0);
  assert.deepEqual([row.verdict, row.evidence], ["unchanged", "noise"]);
});

test("a slowdown that noise hides altogether is found, unless --no-recheck is given", () => {
  const project = measuredOnce();
  project.edit(120);
  project.setMachine(1 / 1.2);
  project.quick();
  near(project.gate(1).row.ratio, 1.2);
  project.edit(180);
  project.setMachine(1);
  assert.match(project.quick("--no-recheck"), /only one sample a side/);
  assert.equal(project.visits, 1);
});

test("slower data is found in rounds against the old data, also beside a rebuild", () => {
  for (const rebuilds of [false, true]) {
    const project = measuredOnce();
    project.write("data", "1.3");
    project.setMachine(0.7);
    if (rebuilds) project.edit(100, "", "int unused;");
    project.quick("--no-build");
    const { row } = project.gate(1);
    near(row.ratio, 1.3);
    assert.equal(row.evidence, "alone");
  }
});

test("a shard is rechecked too", () => {
  const project = new Edited();
  for (const [batch, time] of ["one", "two"].map((name, i) => [name, 100 + 20 * i])) {
    project.edit(time);
    project.commit(batch);
    project.setMachine(100 / time);
    for (const shard of ["1/2", "2/2"]) project.quick(`--shard=${shard}`, `--batch=${batch}`);
  }
  near(project.gate(1).row.ratio, 1.2);
});

test("a second run of the same edit keeps the evidence against the gate's base", () => {
  const project = measuredOnce();
  project.edit(120);
  project.quick();
  project.setMachine(0.8, 1);
  assert.match(project.quick(), /Nothing got faster or slower/);
  assert.equal(project.visits, 1);
  near(project.gate(1).row.ratio, 1.2);
});

test("with one sample a side, compare names a command that settles it", () => {
  const project = measuredOnce();
  const commit = project.shell("git rev-parse --short=8 HEAD").stdout.trim();
  project.edit(150);
  project.quick("--no-recheck");
  const { advice, row } = project.gate(1);
  assert.ok(row.one_sample && advice.includes(`\`benched ab ${commit}\``), advice);
  project.edit(200);
  project.quick("--no-recheck");
  const [, command] = /`(benched pin \w+ && benched ab)`/.exec(project.gate(1).advice);
  assert.match(project.shell(command).stdout, /\+33\.\d%.*regressed/);
});

test("the cache keeps to its limit, and a damaged copy is never run", () => {
  const project = measuredOnce();
  const kept = `${project.env.XDG_CACHE_HOME}/benched/kept`;
  const sizes = () => fs.readdirSync(kept).map((name) => fs.statSync(`${kept}/${name}`).size);
  const limit = sizes().reduce((total, size) => total + size) + 20_000;
  project.write("benched.toml", `keep_builds = "${limit}B"\n`);
  for (const time of [110, 120, 130]) {
    project.edit(time);
    project.quick();
    assert.equal(project.judged(0, "compare").row.evidence, "alone");
  }
  assert.equal(sizes().length, 4);
  for (const name of fs.readdirSync(kept)) fs.appendFileSync(`${kept}/${name}`, "x");
  project.edit(170);
  project.quick();
  assert.equal(project.gate(1).row.evidence, "repeats");
  project.write("benched.toml", "keep_builds = 5\n");
  assert.match(project.complaint(2, "run"), /keep_builds.*not a size/);
});

test("a branch is paired with its merge base, where a gate would not pass by single samples", () => {
  const project = measuredOnce();
  project.shell("git checkout -q -b topic");
  for (const name of ["one", "two", "three"]) {
    project.edit(100, "", `int ${name};`);
    project.commit(name);
    project.setMachine(name === "three" ? 1.5 : 1);
    project.quick();
  }
  for (const base of ["main", "merge-base:main"]) {
    const { row } = project.gate(0, base, "latest");
    assert.deepEqual([row.verdict, row.rechecked], ["unchanged", true]);
  }
});
