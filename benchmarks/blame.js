// How often `explain` names the function with the fault first, and how often it blames one where
// nothing has changed. Usage: blame.js BUILD_DIR [busy] [program=PATH] [counts] slow:N same:N
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { withCompetitors } from "./trials.js";

const [build, ...words] = process.argv.slice(2);
const valueOf = (start) => words.find((word) => word.startsWith(start))?.slice(start.length);
const program = path.resolve(valueOf("program=") ?? path.join(build, "benched"));
const folder = fs.mkdtempSync(path.join(os.tmpdir(), "benched-blame-"));

/** Without the word `counts`, the PATH has no Valgrind. */
function explain(suite, suffix) {
  const base = path.resolve(build, "benchmarks", suite);
  const { stdout } = spawnSync(program, ["explain", base, base + suffix, "--format=json"], {
    cwd: folder,
    env: { ...process.env, PATH: words.includes("counts") ? process.env.PATH : folder },
    encoding: "utf8",
    maxBuffer: 1 << 28,
  });
  return stdout ? JSON.parse(stdout).benchmarks : [];
}

function measure(name, suffix, isRight) {
  const trials = Number(valueOf(`${name}:`) ?? 0);
  if (trials === 0) return;
  const started = Date.now();
  const all = Array.from({ length: trials }, () =>
    ["slowdowns", "stalls"].flatMap((suite) => explain(suite, suffix)),
  ).flat();
  const wrong = all.filter((one) => !isRight(one)).map(({ id }) => id.split("/")[1]);
  const seconds = (Date.now() - started) / 1000 / (16 * trials);
  console.log(
    `${name}: ${all.length - wrong.length} of ${16 * trials} right, ${seconds.toFixed(1)} s each; wrong: ${wrong.sort().join(" ")}`,
  );
}

/** Releases that cannot blame by time give their sampled functions apart, if they have any. */
function namesGuiltyFirst({ id, functions, sampled }) {
  const [first] = "time" in (functions[0] ?? {}) ? functions : (sampled?.functions ?? functions);
  return (
    first?.name.startsWith(id.split("/")[1]) && (first.time?.blamed ?? first.head > first.base)
  );
}

withCompetitors(words, () => {
  measure("slow", "-slow", namesGuiltyFirst);
  measure("same", "", ({ functions }) => !functions.some(({ time }) => time?.blamed));
});
fs.rmSync(folder, { recursive: true });
