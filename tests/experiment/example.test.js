// docs/examples/experiment, from its repository and its data to the page.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { Lab, mebibyte, samples } from "../support/experiment.js";
import { hasWeb, needs, sourceDir, withoutChecksum } from "../support/project.js";

needs("curl");

test("the example compares two branches of a program whose workers share memory", async (t) => {
  const lab = new Lab();
  fs.cpSync(`${sourceDir}/docs/examples/experiment`, lab.folder, { recursive: true });
  lab.shell("rm -rf repository; ./make-repository.sh; mkdir www; mv weights.txt www");
  const url = await lab.host(t, "www");
  lab.write("e.toml", lab.read("solver.toml").replace("file://${experiment.folder}", url));
  const { stdout, stderr } = lab.conduct(["--set", "size=256"]);

  assert.equal(lab.read("www/requests.log"), "/weights.txt\n");
  assert.match(stdout, /peak_memory +2\d\d MiB/);
  for (const [folder, branch] of [
    ["001-main", "main"],
    ["002-faster", "faster"],
  ]) {
    const commit = lab.shell(`git -C repository rev-parse ${branch}`).stdout.trim();
    assert.ok(stderr.includes(commit));
    const run = lab.stored(`run=${branch}`);
    assert.deepEqual(run, withoutChecksum(lab.json(`out/${folder}/run.json`)));
    assert.deepEqual([run.subject.revision, run.subject.branch], [commit, branch]);
    assert.equal(run.measurements[0].id, "experiment::e/size:256/sweeps:10");
    assert.deepEqual(samples(run, "phase_solve_count"), [4, 4]);
    const timelines = run.timelines.filter(({ name }) => name.endsWith("/memory/total"));
    const sampled = Math.max(...timelines.flatMap(({ values }) => values));
    for (const bytes of [sampled, ...samples(run, "peak_memory")])
      assert.ok(Math.abs(bytes / (256 * mebibyte) - 1) < 0.05, `${bytes / mebibyte} MiB`);
    assert.ok(Math.max(...samples(run, "peak_file_memory")) < 16 * mebibyte);
  }
  assert.equal(
    lab.read("out/001-main/round-2/output.log"),
    lab.read("out/002-faster/round-2/output.log"),
  );
  if (hasWeb) assert.match(lab.read("out/comparison.html"), /<benched-experiment/);
  else assert.match(stderr, /there will be no comparison.html/);
});
