// benched's checkouts are what git would make.
import assert from "node:assert/strict";
import { test } from "node:test";
import { needs } from "../support/project.js";
import { Tool } from "../support/tool.js";

needs("git-lfs");

test("attributes convert files, also when only they change, and the repository is untouched", () => {
  const project = new Tool("wc -c < in.csv");
  project.write("in.csv", "a\nb\n");
  project.commit("Plain");
  project.write(".gitattributes", "*.csv text eol=crlf\n");
  project.commit("Convert");
  project.write("new/untracked.h", "");
  const before = project.fingerprint();
  assert.deepEqual(project.costs("HEAD~1"), [4, 6]);
  assert.deepEqual(project.costs("HEAD", "HEAD~1"), [6, 4]);
  assert.equal(project.fingerprint(), before);
});

test("the working tree has edits, staged, hidden and untracked files, and no deleted ones", () => {
  const project = new Tool("cat n/* | paste -sd+ | xargs -I{} sh -c 'echo $(({}))'");
  for (const name of ["edited", "deleted", "hidden", "folder"]) project.write(`n/${name}`, "1\n");
  project.write(".gitignore", "ignored\n");
  project.commit("Start");
  project.shell(`cd n; echo 10 > edited; rm deleted; echo 100 > 'new "one"'; echo 5 > ignored
    git update-index --assume-unchanged hidden; echo 1000 > hidden
    echo 10000 > staged; git add staged; git mv folder moved`);
  assert.deepEqual(project.costs("HEAD"), [4, 11111]);
});

test("a build may update its submodules, each of which has its own tags and edits", () => {
  const project = new Tool(
    "cat lib/cost",
    `git submodule update --init --recursive && test "$(git -C lib describe --tags)" = lib-1`,
  );
  project.shell(`git -C ${project.library("lib", 7)} tag lib-1
    git init -q; git submodule -q add ${project.outside("lib")} lib`);
  project.commit("Start");
  project.shell("git tag v9; echo 8 > lib/cost");
  assert.deepEqual(project.costs("HEAD"), [7, 8]);
});

test("a submodule that is not at hand is mirrored, unless it says update = none", () => {
  const project = new Tool("cat lib/cost", "test -d private && test ! -e private/cost");
  project.shell(`git init -q; git remote add origin ${project.outside("project")}
    git submodule -q add ${project.library("private", 0)} private
    git config -f .gitmodules submodule.private.update none
    : ${project.library("lib", 7)}; git submodule -q add ../lib lib`);
  project.commit("Start");
  project.shell(`git submodule -q deinit -f --all; rm -rf .git/modules ${project.outside("private")}
    git config --global safe.bareRepository explicit`);
  assert.deepEqual(project.costs("HEAD"), [7, 7]);
  project.shell(`cd ${project.outside("lib")}; echo 9 > cost; git commit -qam Two
    hash=$(git rev-parse HEAD); cd -; git update-index --cacheinfo 160000,$hash,lib`);
  assert.deepEqual(project.costs("HEAD"), [7, 9]);
});

test("Git LFS files have their content, and one that is only touched is no edit", () => {
  const project = new Tool("wc -c < data.bin");
  project.shell("git lfs install --skip-repo; git init -q; git lfs track data.bin");
  for (const size of [3000, 5000]) {
    project.write("data.bin", "x".repeat(size));
    project.commit("Data");
  }
  assert.match(project.shell("git show HEAD:data.bin").stdout, /git-lfs/);
  project.shell("touch -d tomorrow data.bin");
  assert.equal(project.ask("run", "--quick", "--no-save").subject.dirty, false);
  project.write("data.bin", "x".repeat(7000));
  assert.deepEqual(project.costs("HEAD~1"), [3000, 7000]);
});

for (const kind of ["--filter=blob:none", "--depth=2", "--sparse"]) {
  test(`a clone with ${kind} gives past commits, and gains no object`, () => {
    const origin = new Tool("cat deep/cost");
    for (const cost of [1, 2, 3]) {
      origin.write("deep/cost", `${cost}\n`);
      origin.commit("Work");
    }
    origin.shell("git config uploadpack.allowFilter true");
    const project = new Tool();
    project.shell(`rm ./*; git clone -q ${kind} file://${origin.folder} .`);
    const before = project.fingerprint();
    assert.deepEqual(project.costs("HEAD~1"), [2, 3]);
    assert.equal(project.fingerprint(), before);
  });
}

test("the user's hooks do not run in a checkout, and one that refuses a push runs once", () => {
  const project = new Tool();
  project.commit("Start");
  project.shell(`git init -q --bare ${project.outside("up")}; git remote add origin ${project.outside("up")}
    git config core.hooksPath "$PWD/.git/hooks"
    for hook in pre-push post-checkout post-index-change; do
      printf '#!/bin/sh\\necho %s >> ${project.outside("calls")}; echo not today >&2; exit 1' $hook > .git/hooks/$hook
      chmod +x .git/hooks/$hook
    done`);
  project.costs("HEAD");
  project.env.BENCHED_RESULTS_DIR = "git:results";
  project.benched("run", "--quick");
  assert.match(project.complaint(5, "store", "push"), /a hook refused[^]*not today/);
  assert.equal(project.shell(`cat ${project.outside("calls")}`).stdout, "pre-push\n");
});

test("bisect says why it skipped a commit, and keeps that build's log", () => {
  const project = new Tool(
    "cat cost",
    "test ! -e broken || { echo x.c: error: no such type; false; }",
  );
  const good = project.commit("Good");
  project.write("broken", "");
  const broken = project.commit("Break");
  project.shell("rm broken");
  project.commit("Mend");
  project.write("cost", "2\n");
  const culprit = project.commit("Slow");
  const { commits, skip_reasons: reasons } = project.ask("bisect", good, "--metric", "cost");
  assert.deepEqual(commits, [culprit]);
  const [, log] = /^does not build: x.c: error: no such type; the log is (.*)/.exec(
    reasons[broken],
  );
  assert.equal(project.run(["cat", log]).stdout, "x.c: error: no such type\n");
});
