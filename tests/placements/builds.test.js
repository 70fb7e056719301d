// Each way of building can be linked anew, so that code that only moved fails no gate.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Placed } from "../support/placed.js";
import { needs } from "../support/project.js";

const builds = {
  "Makefiles, a static library and unused sections dropped": (project) =>
    project.useCMake({
      generator: "Unix Makefiles",
      library: "STATIC",
      options: "-Wl,--gc-sections",
    }),
  "a shared library": (project) => project.useCMake({ library: "SHARED" }),
  "a shared library with an RPATH": (project) =>
    project.useCMake({ library: "SHARED", options: "-Wl,--disable-new-dtags" }),
  "several configurations, and lld": (project) =>
    needs("ld.lld") &&
    project.useCMake({
      generator: "Ninja Multi-Config",
      options: "-fuse-ld=lld -Wl,--gc-sections",
    }),
  mold: (project) =>
    needs("mold") && project.useCMake({ options: "-fuse-ld=mold -Wl,--gc-sections" }),
  "link-time optimization": (project) => project.useCMake({ options: "-flto" }),
  "Ninja's response files": (project) => {
    project.env.CMAKE_NINJA_FORCE_RESPONSE_FILE = "1";
    return project.useCMake();
  },
  Meson: (project) => needs("meson") && project.useMeson(),
  Make: (project) => project.useMake(),
};

for (const [name, choose] of Object.entries(builds)) {
  test(`${name}: a move is no change, and the folders stay as they are`, () => {
    const project = new Placed();
    const sides = project.buildBoth(choose(project), { unused: 16 });
    const files = () => project.shell("find build-* -printf '%p %T@ %s\\n' | sort").stdout;
    const before = files();
    const row = project.row(0, ...sides);
    assert.equal(row.verdict, "placement");
    assert.ok(Math.abs(row.ratio - 1) < 1e-6, `${row.ratio}`);
    assert.ok(Math.abs(row.ratio_as_built - 1) > 0.19);
    assert.equal(files(), before);
  });
}

test("functions that an ordering file holds in place are not called placed", () => {
  needs("ld.lld");
  const project = new Placed();
  project.write("order", "_ZL3hotv\n_Z4costv\n");
  const options = `-ffunction-sections -fuse-ld=lld -Wl,--symbol-ordering-file=${project.path("order")}`;
  const sides = project.buildBoth(project.useCMake({ options }), { work: 200 });
  const { stdout, stderr } = project.run(["benched", "ab", ...sides, "--no-count"]);
  assert.match(stderr, /keeps functions of bench .* in their place/);
  assert.match(stdout, /placement not ruled out/);
});
