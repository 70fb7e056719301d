// The .deb's contents. `./dev clean-root` installs it on a fresh system.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { Project, makePackage, needs } from "../support/project.js";

needs("dpkg-shlibdeps");
const file = makePackage("DEB", ".deb");
const project = new Project();
project.run(["dpkg-deb", "--extract", file, "."]);

test("it depends on the package of each library that benched needs, and bundles none", () => {
  const depends = project.run(["dpkg-deb", "--field", file, "Depends"]).stdout;
  const names = depends.split(",").map((entry) => entry.trim().split(" ")[0]);
  // A name may be one that another package provides.
  const packages = project
    .run(["dpkg-query", "--show", "--showformat=${binary:Package} ${Package} ${Provides}\n"])
    .stdout.split("\n")
    .map((line) => line.split(/[ ,]+/))
    .filter((words) => words.some((word) => names.includes(word)))
    .map((words) => words[0]);
  const files = project.run(["dpkg-query", "--listfiles", ...packages]).stdout;
  const needed = [
    ...project.shell("readelf -d usr/bin/benched").stdout.matchAll(/NEEDED.*\[(.*)\]/g),
  ];
  assert.ok(needed.length > 5);
  for (const [, library] of needed) assert.ok(files.includes(`/${library}\n`), library);
  assert.ok(!project.has("usr/lib"));
});

test("its files are where Debian's programs look for them", () => {
  for (const name of [
    "man/man1/benched.1.gz",
    "bash-completion/completions/benched",
    "zsh/vendor-completions/_benched",
    "fish/vendor_completions.d/benched.fish",
    "cmake/benched/benchedConfig.cmake",
    "doc/benched/copyright",
  ]) {
    assert.ok(fs.statSync(project.path(`usr/share/${name}`)).size > 0, name);
  }
});
