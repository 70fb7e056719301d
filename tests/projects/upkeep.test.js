// The cache stays within its limit, and nothing is left of what is gone.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { scripted } from "../support/project.js";
import { Tool } from "../support/tool.js";

/** Each side's build is a file of 1 MB. */
function built(cache, settings = "") {
  const project = new Tool("cat cost", "head -c 1000000 /dev/zero >product");
  project.write("benched.toml", settings + project.read("benched.toml"));
  if (cache) project.env.XDG_CACHE_HOME = cache;
  project.commit("Start");
  project.costs("main", "main");
  return project;
}
const productsIn = (project) =>
  Number(project.shell("find $XDG_CACHE_HOME -name product | wc -l").stdout);

test("one limit holds for all projects, and the one in use keeps its builds", () => {
  const first = built();
  const second = built(first.env.XDG_CACHE_HOME);
  assert.equal(productsIn(first), 4);
  const third = built(first.env.XDG_CACHE_HOME, 'cache_size = "5MiB"\nkeep_builds = "1KiB"\n');
  assert.equal(productsIn(first), 4);
  for (const project of [second, third])
    assert.match(project.complaint(0, "ab", "main", "main", "--metric=cost"), /already built/);
});

test("a project whose folder is gone is forgotten, and doctor shows the rest", () => {
  const first = built();
  fs.rmSync(first.folder, { recursive: true });
  const second = built(first.env.XDG_CACHE_HOME);
  assert.equal(productsIn(second), 2);
  const { finding } = second
    .ask("doctor", "--budget=10ms")
    .checks.find(({ name }) => name === "cache");
  assert.match(finding, /^[12]\.\d+ Mi?B .*\.cache\/benched/);
});

test("a temporary folder that no benched holds goes with the next ab", () => {
  const project = built();
  project.env.TMPDIR = project.outside("tmp");
  project.shell("mkdir -p $TMPDIR/{benched-tmp-abcdef,other}; touch -d yesterday $TMPDIR/*");
  project.shell(
    `for side in a b; do mkdir $side; cp ${scripted} $side/bench; echo "a time 1" >$side/bench.script; done`,
  );
  project.write("benched.toml", "");
  project.benched("ab", "a/bench", "b/bench");
  assert.deepEqual(fs.readdirSync(project.env.TMPDIR), ["other"]);
});

test("without a home to write to, the cache is in the project", () => {
  const project = built("/dev/null/cache");
  assert.ok(project.has(".benched/cache"));
  assert.equal(project.shell("git status --porcelain").stdout, "");
});
