// The pipelines of `benched init --ci`. Their shell steps run in fresh clones of a bare repository,
// with benched's real .tar.gz. Only apt is stood in for.
import assert from "node:assert/strict";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { Library } from "../support/library.js";
import { Project, makePackage, needs, needsPackage } from "../support/project.js";

const actionlint = needs("actionlint");
needs("shellcheck");
needs("curl");
const { parse } = needsPackage("yaml");
const archive = pathToFileURL(makePackage("TGZ", ".tar.gz")).href;

function adopt(service) {
  const library = new Library();
  library.commit("Start");
  library.benched("init", "--ci", service);
  library.commit("Add benched");
  library.origin = new Project().folder;
  library.shell(`git init -q --bare -b main ${library.origin}; git remote add origin ${library.origin}
    git push -q origin main`);
  return library;
}

/** A machine without benched or a git identity, with `branch` checked out on a detached head. */
function runner(library, branch, variables) {
  const job = new Project();
  job.temp = new Project();
  job.temp.write("bin/sudo", '#!/bin/sh\nexec "$@"\n');
  job.temp.write("bin/apt-get", `#!/bin/sh\necho "$@" >>${job.temp.path("apt.log")}\n`);
  job.temp.shell("chmod +x bin/*; touch path summary");
  job.env = { ...library.env, ...job.env, ...variables, BENCHED_URL: archive };
  job.env.PATH = `${job.temp.path("bin")}:${process.env.PATH}`;
  job.shell(
    `git clone -q ${library.origin} .; git checkout -q --detach origin/${branch}; git branch -q -D main`,
  );
  return job;
}

/** Runs a job's shell steps. The last must exit with `expected`. */
function githubJob(library, name, branch, expected = 0) {
  const workflow = parse(library.read(".github/workflows/benched.yml"));
  const job = runner(library, branch, { ...workflow.env, ...workflow.jobs[name].env });
  Object.assign(job.env, {
    GITHUB_ACTIONS: "true",
    GITHUB_BASE_REF: name === "gate" ? "main" : "",
    GITHUB_REF_NAME: branch,
    GITHUB_REF_TYPE: "branch",
    GITHUB_REF: `refs/heads/${branch}`,
    GITHUB_PATH: job.temp.path("path"),
    GITHUB_STEP_SUMMARY: job.temp.path("summary"),
    RUNNER_TEMP: job.temp.folder,
  });
  const steps = workflow.jobs[name].steps.filter((step) => step.run);
  for (const step of steps) {
    job.shell(step.run, step === steps.at(-1) ? expected : 0);
    job.env.PATH = job.temp.read("path").replaceAll("\n", ":") + job.env.PATH;
  }
  return job;
}

function gitlabJob(library, name, branch, expected = 0) {
  const pipeline = parse(library.read(".gitlab-ci.yml"));
  const { variables, before_script, script } = {
    ...pipeline[pipeline[name].extends],
    ...pipeline[name],
  };
  const job = runner(library, branch, variables);
  Object.assign(job.env, {
    GITLAB_CI: "true",
    CI_COMMIT_BRANCH: branch,
    CI_MERGE_REQUEST_TARGET_BRANCH_NAME: "main",
    TMPDIR: job.temp.folder,
  });
  job.shell([...before_script, ...script].join("\n"), expected);
  return job;
}

function push(library, branch, nanoseconds) {
  library.shell(`git checkout -q -B ${branch} main`);
  library.setTime(nanoseconds);
  library.commit(`Take ${nanoseconds} ns`);
  library.shell(`git push -q origin ${branch}`);
}

test("GitHub: pull requests are gated, and main keeps a history and a report", () => {
  const library = adopt("github");
  library.run([actionlint]);
  push(library, "harmless", 101);
  const passed = githubJob(library, "gate", "harmless");
  assert.match(passed.temp.read("apt.log"), /install .*libbenchmark-dev/);
  push(library, "slow", 130);
  assert.match(githubJob(library, "gate", "slow", 1).temp.read("summary"), /BM.?_parse.*\+30/);

  let job;
  for (const [index, nanoseconds] of [100, 100, 100, 100, 100, 150, 150, 150].entries()) {
    push(library, "main", nanoseconds);
    job = githubJob(library, "history", "main", index === 7 ? 1 : 0);
  }
  assert.match(job.temp.read("summary"), /Take 150 ns/);
  const { runs } = job.temp.json("report/data/report.json");
  assert.deepEqual(
    runs.map((run) => run.branch),
    Array(8).fill("main"),
  );
  assert.ok(job.temp.has("report/index.html"));
});

test("GitLab: merge requests are gated, and main keeps a history and a report", () => {
  const library = adopt("gitlab");
  push(library, "slow", 130);
  assert.match(gitlabJob(library, "benchmarks:gate", "slow", 1).read("benchmarks.xml"), /<failure/);
  gitlabJob(library, "benchmarks:history", "main");
  gitlabJob(library, "benchmarks:changes", "main");
  const page = gitlabJob(library, "pages", "main");
  assert.equal(page.json("public/data/report.json").runs.length, 1);

  push(library, "main", "*static_cast<volatile int*>(nullptr)");
  gitlabJob(library, "benchmarks:history", "main", 4);
  const stored = library.shell(`git -C ${library.origin} ls-tree -r --name-only benched-results`);
  assert.match(stored.stdout, /_failed\.json/);
});

test("a project's own Pages site and GitLab pipeline are left alone", () => {
  const library = new Library();
  library.write(".gitlab-ci.yml", "pages:\n  script: [make docs]\n");
  library.commit("Start");
  library.shell("git branch gh-pages");
  assert.match(library.benched("init", "--ci", "github"), /has a Pages site already/);
  library.run([actionlint]);
  assert.deepEqual(Object.keys(parse(library.read(".github/workflows/benched.yml")).jobs), [
    "gate",
    "history",
  ]);
  assert.match(library.benched("init", "--ci", "gitlab"), /include: .gitlab\/benched.yml/);
  assert.equal(library.read(".gitlab-ci.yml"), "pages:\n  script: [make docs]\n");
  assert.equal(parse(library.read(".gitlab/benched.yml")).pages, undefined);
});
