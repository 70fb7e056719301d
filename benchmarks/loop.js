// How the daily loop answers on six kernels: `run --quick` before and after an edit, then `compare`
// with `init`'s gate of 5%. The store has 20 earlier runs, and keeps those of each trial.
//
//   ./dev measure loop [busy|crowded] [program=PATH] CASE:TRIALS... [overhead]
//
// `program` is another benched, as the baseline.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { runCases, withCompetitors } from "./trials.js";

const [buildDir, ...words] = process.argv.slice(2);
const program =
  words.find((word) => word.startsWith("program="))?.slice(8) ?? path.resolve(buildDir, "benched");
const kernels = ["hash", "sort", "copy", "tree", "table", "append"];
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "benched-loop-"));
const executable = path.join(scratch, "build/kernels");
const env = { ...process.env, BENCHED_CACHE_DIR: `${scratch}/.cache` };
const built = fs.readFileSync(path.resolve(buildDir, "benchmarks/kernels"));

/** Each part has a plan in it, as an edit would be. All else stays where it is. */
function build({ code = "", module = "", data = "" } = {}) {
  const bytes = Buffer.from(built);
  bytes.write(`copies 6 ${code}`, bytes.indexOf("built-in plan:") + 14);
  fs.rmSync(executable, { force: true });
  fs.writeFileSync(executable, bytes, { mode: 0o755 });
  fs.writeFileSync(`${executable}.plan`, data);
  const input = `const char plan[64] = "${module}";`;
  spawnSync("cc", ["-xc", "-", "-shared", "-o", `${executable}.so`], { input });
}

function timed(command, ...flags) {
  const start = performance.now();
  const result = spawnSync(command, flags, { cwd: scratch, env, encoding: "utf8" });
  return { ...result, seconds: (performance.now() - start) / 1000 };
}

function runUnedited() {
  build();
  return timed(program, "run", "--quick");
}

/** What the second build changes in one kernel. All but the first two are 10% more work. */
const cases = {
  same: () => ({}),
  rebuilt: (kernel) => ({ code: `${kernel} 100` }),
  code: (kernel) => ({ code: `${kernel} 110` }),
  module: (kernel) => ({ module: `${kernel} 110` }),
  data: (kernel) => ({ data: `${kernel} 110` }),
};

function trial(name, number) {
  const kernel = kernels[number % kernels.length];
  runUnedited();
  build(cases[name](kernel));
  const run = timed(program, "run", "--quick");
  const gate = timed(program, "compare", "--format=json");
  if (!gate.stdout) throw new Error(run.stderr + gate.stderr);
  const { rows } = JSON.parse(gate.stdout);
  const isCulprit = (row) => !["same", "rebuilt"].includes(name) && row.id.endsWith(`::${kernel}`);
  const isCaught = rows.some((row) => isCulprit(row) && row.gate_failed);
  const wrong = rows.filter(
    (row) => isCulprit(row) !== (row.gate_failed || (row.undecided === true && !isCulprit(row))),
  );
  for (const { id, verdict, ratio, evidence } of wrong)
    console.log(`  ${id} is ${verdict} at ${ratio.toFixed(3)}, by ${evidence}`);
  return {
    isCaught,
    isFalse: wrong.some((row) => !isCulprit(row)),
    seconds: run.seconds + gate.seconds,
  };
}

/** Against the executable alone. Nothing has changed. */
function overhead() {
  const ratios = Array.from(
    { length: 21 },
    () => runUnedited().seconds / timed(executable, "--benchmark_min_time=0.05").seconds,
  );
  console.log(
    `overhead: ${ratios.sort((a, b) => a - b)[10].toFixed(2)} times the executable alone`,
  );
}

fs.mkdirSync(path.dirname(executable));
fs.writeFileSync(path.join(scratch, "benched.toml"), '[gate]\nfail_if = ["median:5%"]\n');
try {
  withCompetitors(words, () => {
    for (let i = 0; i < 20; ++i) runUnedited();
    runCases(words, trial);
    if (words.includes("overhead")) overhead();
  });
} finally {
  fs.rmSync(scratch, { recursive: true });
}
