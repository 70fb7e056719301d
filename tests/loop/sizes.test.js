import assert from "node:assert/strict";
import { test } from "node:test";
import { Edited } from "../support/edited.js";
import { Tool } from "../support/tool.js";

const table = "char table[100000] = {1};";

test("the sizes of the executable and of its library are recorded, gated and charted", () => {
  const project = new Edited();
  const { sizes } = project.ask("run", "--quick").environment.executables[0];
  const [code, data, zeroed] = project
    .shell("size -G build/libcost.so | tail -1")
    .stdout.trim()
    .split(/\s+/)
    .map(Number);
  assert.deepEqual(sizes["libcost.so"], { code, data: data + zeroed });
  assert.match(project.benched("show"), /Size +bench: .* of code, .* of data; libcost.so:/);
  project.benched("pin");
  project.edit(100, "", table);
  project.quick("--machine=other");

  assert.ok(project.gate(0, "--allow-mismatch").rows.every(({ metric }) => metric === "median"));
  project.judged(0, "compare", "--fail-if=code_size:1%");
  for (const command of ["compare", "ab"]) {
    const json = project.judged(1, command, "--fail-if=data_size:50KiB", "--fail-if=median:10%");
    const failed = json.rows.filter((row) => row.gate_failed);
    assert.deepEqual(
      failed.map(({ id, evidence }) => [id, evidence]),
      [["libcost.so::(size)", "exact"]],
    );
    assert.deepEqual(
      [json.judged, json.not_judged, Object.keys(json.geometric_mean)],
      [4, [], ["median"]],
    );
  }
  assert.match(
    project.benched("report", "--metric=data_size"),
    /libcost.so::\(size\) +9\d\.\d KiB/,
  );
  assert.doesNotMatch(project.benched("report"), /\(size\)/);
});

test("a history's gate finds the commit that added data", () => {
  const project = new Edited();
  for (let commit = 0; commit < 8; commit++) {
    project.edit(100, "", commit < 4 ? "" : table);
    project.commit(`Number ${commit}`);
    project.quick();
  }
  const { stdout, stderr } = project.run(["benched", "changes", "--fail-if=data_size:5%"], 1);
  assert.match(stdout, /Number 4[^]*libcost.so::\(size\)/);
  assert.doesNotMatch(stdout + stderr, /not compared/);
});

test("a size that one side lacks does not pass", () => {
  const project = new Edited();
  const run = project.ask("run", "--quick");
  delete run.environment.executables[0].sizes;
  project.write("old.json", JSON.stringify({ ...run, run_id: "0".repeat(32) }));
  const gate = ["compare", "old.json", "latest", "--fail-if=code_size:1%", "--fail-if=median:5%"];
  assert.match(project.complaint(2, ...gate), /nothing was compared for code_size/);
});

test("a clean build is timed on request, in a copy and without a compiler cache", () => {
  const project = new Tool(
    "cat cost",
    'ls built 2>/dev/null >> "$LOG"; echo "$CCACHE_DISABLE" >> "$LOG"; touch built',
  );
  project.env.LOG = project.path("log");
  project.write(".gitignore", "log\nbuilt\n");
  project.commit("Start");
  const run = (...flags) => project.ask("run", "--quick", "--no-build", ...flags);
  assert.equal(run().build_seconds, undefined);
  assert.match(
    project.complaint(2, "compare", "latest", "latest", "--metric=build_time"),
    /--time-build/,
  );
  assert.ok(run("--time-build").build_seconds > 0 && run("--time-build").build_seconds > 0);
  assert.deepEqual([project.read("log"), project.has("built")], ["1\n1\n", false]);
  const json = project.ask("compare", "--fail-if=build_time:1m");
  assert.deepEqual([json.rows.map(({ id }) => id), json.geometric_mean], [["(build)"], {}]);
});

test("a benchmark's own measure keeps the name code_size", () => {
  const project = new Tool();
  project.write(
    "benched.toml",
    project.read("benched.toml").replace("measures.cost", "measures.code_size"),
  );
  project.write("tool.sh", project.read("tool.sh").replace("cost\\", "code_size\\"));
  for (const size of [1, 2]) {
    project.write("cost", String(size));
    project.benched("run", "--quick");
  }
  assert.match(project.complaint(1, "compare", "--fail-if=code_size:5%"), /command::tool fails/);
});
