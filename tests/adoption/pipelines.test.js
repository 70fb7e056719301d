// The pipelines of `benched init --ci`. Their shell steps run in fresh clones of a bare repository,
// with benched's real .tar.gz. Only apt is stood in for.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { Forge } from "../support/forge.js";
import { Library } from "../support/library.js";
import { Adopter, checkoutScript } from "../support/pipeline.js";
import { Project, makePackage, needs, needsPackage } from "../support/project.js";

const actionlint = needs("actionlint");
needs("shellcheck");
for (const name of ["curl", "valgrind", "ccache"]) needs(name);
const { parse } = needsPackage("yaml");
const archiveFile = makePackage("TGZ", ".tar.gz");
const archive = pathToFileURL(archiveFile).href;

/** A machine without benched or a git identity, with `branch` checked out on a detached head. */
function runner(library, branch, variables) {
  const job = new Project();
  job.temp = new Project();
  job.temp.write("bin/sudo", '#!/bin/sh\nexec "$@"\n');
  job.temp.write("bin/apt-get", `#!/bin/sh\necho "$@" >>${job.temp.path("apt.log")}\n`);
  job.temp.shell("chmod +x bin/*; touch path summary");
  job.env = { ...library.env, ...job.env, ...variables, CCACHE_DIR: library.env.XDG_CACHE_HOME };
  job.env.PATH = `${job.temp.path("bin")}:${process.env.PATH}`;
  if (branch) job.shell(checkoutScript(library.origin, branch));
  return job;
}

/** Runs a job's shell steps, as their conditions have it. `job.status` is that of the first to fail. */
function githubJob(library, name, branch, variables = {}, file = "benched.yml") {
  const workflow = library.pipeline(`.github/workflows/${file}`);
  const job = runner(library, branch, { ...workflow.env, ...workflow.jobs[name].env });
  Object.assign(job.env, {
    GITHUB_ACTIONS: "true",
    GITHUB_BASE_REF: name === "gate" ? "main" : "",
    GITHUB_REF_NAME: branch,
    GITHUB_REF_TYPE: "branch",
    GITHUB_REF: `refs/heads/${branch}`,
    GITHUB_PATH: job.temp.path("path"),
    GITHUB_ENV: job.temp.path("variables"),
    GITHUB_STEP_SUMMARY: job.temp.path("summary"),
    RUNNER_TEMP: job.temp.folder,
    ...variables,
  });
  Object.assign(job, { status: 0, log: "" });
  for (const step of workflow.jobs[name].steps) {
    if (step.uses?.includes("download-artifact"))
      job.temp.write("from-fork/result.md", variables.ARTIFACT);
    const isDue = step.if?.includes("!cancelled()")
      ? job.status || !step.if.includes("'failure'")
      : !job.status;
    if (!step.run || !isDue) continue;
    const { status, stderr } = spawnSync("bash", ["-eo", "pipefail", "-c", step.run], {
      cwd: job.folder,
      env: job.env,
    });
    job.log += stderr;
    if (!step["continue-on-error"]) job.status ||= status;
    job.env.PATH = job.temp.read("path").replaceAll("\n", ":") + job.env.PATH;
  }
  return job;
}

function gitlabJob(library, name, branch, expected = 0, more = {}) {
  const pipeline = library.pipeline(".gitlab-ci.yml");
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
    ...more,
  });
  job.shell([...before_script, ...script].join("\n"), expected);
  return job;
}

test("GitHub: a pull request is gated and gets a comment, a fork's from the second workflow", async () => {
  const library = new Adopter("github", archive);
  library.run([actionlint]);
  const forge = await Forge.start();
  library.push("harmless", 101);
  const passed = githubJob(library, "gate", "harmless", forge.github);
  assert.equal(passed.status, 0, passed.log);
  assert.match(passed.temp.read("apt.log"), /install .*valgrind.*ninja-build.*libbenchmark-dev/);
  assert.match(passed.temp.read("variables"), /^CCACHE_DIR=.*\/benched\/ccache$/m);
  assert.deepEqual(forge.posted, []);

  library.push("slow", 130);
  forge.change({ isReadOnly: true });
  const failed = githubJob(library, "gate", "slow", forge.github);
  assert.equal(failed.status, 1, failed.log);
  assert.match(failed.temp.read("explain.html"), /cost/);

  const head = { sha: "abc", label: "them:slow", repo: { full_name: "them/lib" } };
  forge.change({ isReadOnly: false, pulls: [{ number: 7, head }] });
  const run = { id: 1, head_sha: "abc", head_branch: "slow", head_repository: head.repo };
  forge.files.write("event", JSON.stringify({ workflow_run: run }));
  const variables = {
    ...forge.github,
    GITHUB_EVENT_PATH: forge.files.path("event"),
    ARTIFACT: failed.temp.read("result.md"),
  };
  const second = githubJob(library, "comment", "", variables, "benched-comment.yml");
  assert.equal(second.status, 0, second.log);
  assert.match(forge.posted[0], /Gate failed[^]*BM.?_parse.*↳ .* in cost.*\+30/);
  assert.doesNotMatch(
    library.read(".github/workflows/benched-comment.yml"),
    /actions\/checkout|cache\/save/,
  );
});

test("GitHub: main keeps a history and a report, and is gated on counts whatever the runner", () => {
  const library = new Adopter("github", archive);
  let job;
  for (const [index, nanoseconds] of [100, 100, 100, 150, 150, 150].entries()) {
    library.push("main", nanoseconds);
    job = githubJob(library, "history", "main", { BENCHED_MACHINE: `runner-${index}` });
    assert.equal(job.status, index >= 3 ? 1 : 0, job.log);
  }
  assert.match(job.temp.read("summary"), /Take 150 ns/);
  const { runs, measures } = job.temp.json("report/data/report.json");
  assert.deepEqual(
    runs.map((run) => run.branch),
    Array(6).fill("main"),
  );
  assert.ok(measures.some(({ name }) => name === "time"));
});

test("GitLab: merge requests are gated, and main keeps a history and a report", async () => {
  const library = new Adopter("gitlab", archive);
  const forge = await Forge.start();
  library.push("slow", 130);
  const gate = gitlabJob(library, "benchmarks:gate", "slow", 1, forge.gitlab);
  assert.match(gate.read("benchmarks.xml"), /<failure/);
  assert.match(forge.posted[0], /Gate failed/);
  assert.ok(gate.has("explain.html"));
  gitlabJob(library, "benchmarks:history", "main");
  gitlabJob(library, "benchmarks:changes", "main");
  const page = gitlabJob(library, "pages", "main");
  assert.deepEqual(
    page.json("public/data/report.json").runs.map((run) => run.dirty),
    [undefined],
  );

  library.push("main", "*static_cast<volatile int*>(nullptr)");
  gitlabJob(library, "benchmarks:history", "main", 4);
  const stored = library.shell(`git -C ${library.origin} ls-tree -r --name-only benched-results`);
  assert.match(stored.stdout, /_failed\.json/);
});

test("GitLab: a fork's merge request is judged against the target's branch, not the fork's", () => {
  const library = new Adopter("gitlab", archive);
  const upstream = new Project();
  library.setTime(140);
  library.commit("Slow down upstream");
  library.shell(`git clone -q --bare . ${upstream.folder}/lib.git`);
  library.push("harmless", 140);
  gitlabJob(library, "benchmarks:gate", "harmless", 0, {
    CI_PROJECT_ID: "6",
    CI_MERGE_REQUEST_PROJECT_ID: "5",
    CI_MERGE_REQUEST_PROJECT_URL: upstream.path("lib.git"),
  });
});

test("a job gets the preset's compiler and a CMake that reads it, and other needs are named", () => {
  const library = new Project();
  const preset = { name: "release", cacheVariables: { CMAKE_CXX_COMPILER: "g++-12" } };
  const initWith = (version) => {
    library.write("CMakePresets.json", JSON.stringify({ version, configurePresets: [preset] }));
    return library.benched("init", "--force", "--ci=gitlab", "--from", archive);
  };
  library.write(
    "CMakeLists.txt",
    "project(a)\nfind_package(Threads)\nfind_package(fmt REQUIRED)\n",
  );
  library.commit("Start");
  assert.match(initWith(3), /looks for fmt\./);
  library.shell("rm benched.toml");
  initWith(8);
  const { image, before_script } = parse(library.read(".gitlab-ci.yml"))[".benched"];
  assert.equal(image, "debian:13");
  assert.match(before_script[1], / g\+\+-12$/);
});

test("pipelines answer a merge queue, fetch LFS files, and install Bazel for its projects", () => {
  const library = new Project();
  library.write("MODULE.bazel", "");
  library.write(".gitattributes", "*.dat filter=lfs\n");
  library.commit("Start");
  for (const service of ["github", "gitlab"])
    library.benched("init", "--ci", service, "--from", archive);
  library.run([actionlint]);
  const { on, jobs } = parse(library.read(".github/workflows/benched.yml"));
  assert.ok("merge_group" in on);
  for (const job of [jobs.gate, jobs.history]) assert.equal(job.steps[0].with.lfs, true);
  assert.match(jobs.publish.steps.at(-1).with.artifact_name, /needs|attempt/);
  assert.match(
    parse(library.read(".gitlab-ci.yml"))[".benched"].before_script.join(),
    /git-lfs[^]*bazel/,
  );
});

test("the source is pinned in the file, and a job takes no other", () => {
  const sources = new Project();
  sources.write(
    "dev",
    `#!/bin/sh\nmkdir -p "\${0%dev}build/release/packages" && cp ${archiveFile} "\${0%dev}build/release/packages"\n`,
  );
  sources.shell("chmod +x dev");
  const commit = sources.commit("Release");
  const library = new Adopter("github", `${sources.folder}@main`);
  sources.write("dev", "exit 1");
  sources.commit("Break it");
  library.run([actionlint]);
  assert.equal(library.pipeline(".github/workflows/benched.yml").env.BENCHED_COMMIT, commit);
  const install = () => githubJob(library, "comment", "", { ARTIFACT: "" }, "benched-comment.yml");
  assert.ok(install().temp.has("benched/bin/benched"));

  library.benched("init", "--ci=github", "--force", `--from=${archive}#sha256=${"0".repeat(64)}`);
  assert.ok(!install().temp.has("benched"));
  sources.shell("git archive --prefix=benched/ -o sources.tar.gz HEAD");
  for (const [source, complaint] of [
    [sources.path("sources.tar.gz"), /no bin\/benched/],
    ["https://me:secret@example.invalid/a.tar.gz", /credentials/],
    ["git@example.invalid:a/b", /cannot fetch/],
    [`${archive}#sha256=12`, /not a SHA-256/],
    [`${sources.folder}@v9`, /no branch or tag/],
  ])
    assert.match(library.complaint(2, "init", "--ci=github", "--from", source), complaint);
});

test("a runner installs the package for its own architecture", () => {
  const packages = new Project();
  for (const architecture of ["x86_64", "aarch64"]) {
    packages.write(`${architecture}/bin/benched`, `#!/bin/sh\necho ${architecture}\n`);
    packages.shell(`chmod +x ${architecture}/bin/benched
      tar -czf benched-1-linux-${architecture}.tar.gz ${architecture}`);
  }
  const library = new Adopter("gitlab", packages.fileUrl("benched-1-linux-x86_64.tar.gz"));
  const { variables, before_script } = library.pipeline(".gitlab-ci.yml")[".benched"];
  Object.assign(packages.env, variables);
  const installOn = (architecture, expected) =>
    packages.shell(
      `uname() { echo ${architecture}; }; rm -rf .benched
      ${before_script.find((step) => step.includes("BENCHED_URL"))}`,
      expected,
    );
  assert.equal(installOn("aarch64").stdout, "aarch64\n");
  assert.equal(installOn("x86_64").stdout, "x86_64\n");
  packages.shell("echo >>benched-1-linux-aarch64.tar.gz");
  assert.match(installOn("aarch64", 1).stderr, /does not match/);
});

test("a project's own Pages site and GitLab pipeline are left alone", () => {
  const library = new Library();
  library.write(".gitlab-ci.yml", "pages:\n  script: [make docs]\n");
  library.commit("Start");
  library.shell("git branch gh-pages");
  assert.match(
    library.benched("init", "--ci", "github", "--from", archive),
    /has a Pages site already/,
  );
  library.run([actionlint]);
  assert.deepEqual(Object.keys(parse(library.read(".github/workflows/benched.yml")).jobs), [
    "gate",
    "history",
  ]);
  assert.match(
    library.benched("init", "--ci", "gitlab", "--from", archive),
    /include: .gitlab\/benched.yml/,
  );
  assert.equal(library.read(".gitlab-ci.yml"), "pages:\n  script: [make docs]\n");
  assert.equal(parse(library.read(".gitlab/benched.yml")).pages, undefined);
});
