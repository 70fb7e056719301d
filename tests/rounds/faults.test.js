// Rounds in a benched that is killed, raced or short of disk.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { Paced } from "../support/paced.js";
import { needs } from "../support/project.js";

const ab = "benched ab old new --benchmark='*::kind_batches*' --no-count --fail-if=5%";

/** A process that has ended has no command line, even before its parent collects it. */
function isAlive(id) {
  try {
    return fs.readFileSync(`/proc/${id}/cmdline`).length > 0;
  } catch {
    return false;
  }
}

for (const signal of ["SIGINT", "SIGTERM", "SIGKILL"]) {
  test(`${signal} leaves neither a stopped side nor a waiting one`, async () => {
    const project = new Paced(2);
    const words = ["ab", "old", "new", "--benchmark=*::stops*", "--no-count"];
    const env = { ...project.env, TMPDIR: project.folder };
    const child = spawn("benched", words, { cwd: project.folder, env, stdio: "ignore" });
    while (!project.has("stopped")) await sleep(20);
    const sides = [...new Set(project.passes.map((pass) => pass.process))];
    assert.equal(sides.filter(isAlive).length, 2);
    child.kill(signal);
    await once(child, "exit");
    for (let tries = 0; sides.some(isAlive) && tries < 1500; tries++) await sleep(20);
    assert.deepEqual(sides.filter(isAlive), []);
    assert.equal(project.ab(1, "kind_batches", "--fail-if=5%").rows[0].verdict, "regressed");
  });
}

test("comparisons in one folder at once each get their own answer", () => {
  const project = new Paced(2);
  project.shell(`for i in 1 2 3 4; do ${ab} --output $i.json || echo $? >$i.status & done; wait`);
  for (const job of [1, 2, 3, 4]) {
    assert.equal(project.read(`${job}.status`), "1\n");
    assert.ok(Math.abs(project.json(`${job}.json`).rows[0].ratio - 2) < 1e-5);
  }
  project.benched("store", "verify");
});

test("without room for copies, the sides run where they are", () => {
  needs("unshare, to mount a small disk", spawnSync("unshare", ["-rm", "true"]).status === 0);
  const project = new Paced(2);
  project.write(
    "steps",
    `mkdir disk; mount -t tmpfs -o size=16k x disk
    export TMPDIR=$PWD/disk BENCHED_CACHE_DIR=$PWD/disk/cache
    ${ab} --format=json`,
  );
  const { stdout, stderr } = project.run(["unshare", "-rm", "sh", "-e", "steps"], 1);
  assert.ok(Math.abs(JSON.parse(stdout).rows[0].ratio - 2) < 1e-5);
  assert.match(stderr, /not as fresh copies: .*No space left on device/);
});
