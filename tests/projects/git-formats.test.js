// Repositories that only a recent git can write, and libgit2 cannot open.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { needs, sourceDir } from "../support/project.js";
import { Tool } from "../support/tool.js";

const newerGit = path.join(sourceDir, "build/git/bin");
needs("a git with reftable, which `./dev test` installs", fs.existsSync(`${newerGit}/git`));

const formats = {
  reftable: ["git init -q --ref-format=reftable", ":"],
  "SHA-256": ["git init -q --object-format=sha256", ":"],
  "index.skipHash": ["git init -q; git config index.skipHash true", ":"],
  "a split index": ["git init -q", "git update-index --split-index"],
  "a sparse index": ["git init -q", "git sparse-checkout set --sparse-index other"],
};

for (const [name, [start, finish]] of Object.entries(formats)) {
  test(`${name}: identity, selectors, ab, bisect and a store on a branch`, () => {
    const project = new Tool();
    project.env.PATH = `${newerGit}:${project.env.PATH}`;
    project.write("left/out", "");
    project.shell(`${start}; ${start.split(";")[0]} --bare ${project.outside("up")}
      git remote add origin ${project.outside("up")}`);
    const good = project.commit("Start");
    project.shell(`git tag -a v1 -m One; ${finish}`);
    project.env.BENCHED_RESULTS_DIR = "git:results";
    const { subject, run_id: base } = project.ask("run", "--quick");
    assert.deepEqual(
      [subject.revision, subject.branch, subject.version, subject.dirty, subject.commit_subject],
      [good, "main", "v1", false, "Start"],
    );

    project.shell("git checkout -q -b topic; echo 2 > cost");
    assert.equal(project.ask("run", "--quick").subject.dirty, true);
    assert.deepEqual(project.costs("main"), [1, 2]);
    const culprit = project.commit("Slow");
    project.commit("Reword");
    project.complaint(1, "compare", "merge-base:main", "latest", "--fail-if", "cost:5%");
    assert.equal(project.ask("show", "v1").run_id, base);
    assert.deepEqual(project.ask("bisect", "v1", "--metric", "cost").commits, [culprit]);

    project.benched("store", "push");
    const pushed = project.shell(`git -C ${project.outside("up")} ls-tree results`).stdout;
    assert.equal(pushed.match(/\.json/g).length, 2);
  });
}
