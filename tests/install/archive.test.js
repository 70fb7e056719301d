// The .tar.gz, in a root that has glibc, the kernel's folders and nothing else.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { Project, hasWeb, makePackage, needs, scripted, sourceDir } from "../support/project.js";

needs("user namespaces", spawnSync("unshare", ["-rm", "true"]).status === 0);

const root = new Project();
root.shell(`mkdir -p opt/benched proc dev tmp project/build project/lib
  tar -xzf ${makePackage("TGZ", ".tar.gz")} --strip-components=1 -C opt/benched`);
for (const [library] of root.run(["ldd", scripted]).stdout.matchAll(/\/\S+/g)) {
  const isGlibc = /\/(ld-linux.*|lib(c|m|dl|rt|pthread)\.so.*)$/.test(library);
  root.shell(isGlibc ? `cp -L --parents ${library} .` : `cp -L ${library} project/lib`);
  if (/\/libc\.so/.test(library))
    root.shell(
      `cp -L --parents ${path.dirname(library)}/lib{resolv.so.2,dl.so.2,rt.so.1,pthread.so.0} .`,
    );
}

function inRoot(command) {
  const mounts = "mount --rbind /proc proc && mount --rbind /dev dev";
  const start = `exec env -i "$(command -v unshare)" -R . -w /project /opt/benched/bin/benched ${command}`;
  return root.run(["unshare", "-rm", "sh", "-c", `${mounts} && ${start}`]).stdout;
}

test("it runs a suite in a git repository, gates it and writes an HTML report", () => {
  fs.copyFileSync(scripted, root.path("project/build/bench"));
  root.write("project/build/bench.script", "a time 100\n");
  root.write("project/benched.toml", "env.LD_LIBRARY_PATH = '/project/lib'\n");
  const commit = root
    .shell(
      `cd project; git init -q
    git -c user.name=test -c user.email=test@example.invalid commit -q --allow-empty -m Start
    git rev-parse HEAD`,
    )
    .stdout.trim();
  inRoot("run --quick");
  const run = JSON.parse(inRoot("run --quick --format json"));
  assert.equal(run.subject.revision, commit);
  assert.equal(run.measurements[0].measures.time.stats.median, 100 * 1e-9);
  assert.match(inRoot("compare --fail-if 1%"), /1 benchmark/);
  if (!hasWeb) return;
  inRoot("report --format html --output report");
  assert.match(root.read("project/report/assets/benched.js"), /benched-report/);
});

test("--version names the commit", () => {
  const head = spawnSync("git", ["rev-parse", "HEAD"], { cwd: sourceDir, encoding: "utf8" });
  const commit = head.status === 0 ? ` \\(${head.stdout.slice(0, 12)}(-dirty)?\\)` : ".*";
  assert.match(inRoot("--version"), new RegExp(`^benched \\d+\\.\\d+\\.\\d+${commit}\n$`));
});
