// How gates answer harmless edits and real slowdowns of a plain Release build of the kernels.
//
//   ./dev measure edits [busy|crowded] [no-valgrind] [program=PATH|peer=NAME] CASE:TRIALS... [sizes]
//
// `program` is another benched as the baseline, and `peer` is `compare.py` or `threshold`.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { runCases, withCompetitors } from "./trials.js";

const [buildDir, ...words] = process.argv.slice(2);
const kernels = ["hash", "sort", "copy", "tree", "table", "append", "sine", "sum"];
const original = fs.readFileSync(new URL("kernels.cpp", import.meta.url), "utf8");
const builds = path.resolve(buildDir, "edits");
const baseline = words.find((word) => word.startsWith("program="))?.slice(8);
const peer = words.find((word) => word.startsWith("peer="))?.slice(5);

const unused = (steps) => `void unused(volatile int* x) {${" *x = *x * 3 + 1;".repeat(steps)} }\n`;
const withUnused = (steps) => original.replace("namespace {", `${unused(steps)}namespace {`);
/** The compiler emits the kernels in the order of this table. */
const reordered = (reorder) =>
  original.replace(/( {6}\{"\w+", repeat<.*\n)+/, (table) =>
    reorder(table.match(/.*\n/g)).join(""),
  );
const withString = (length) =>
  original.replace(
    "  benchmark::Initialize",
    `  const std::string banner = "${"x".repeat(length)}";\n  if (argc > 99) return puts(banner.c_str());\n$&`,
  );
/** The text of kernels.cpp, and whether another file is linked before it. */
const versions = {
  original: [original],
  copy: [original],
  "unused-1": [withUnused(1)],
  "unused-3": [withUnused(3)],
  "unused-40": [withUnused(40)],
  reversed: [reordered((rows) => rows.reverse())],
  rotated: [reordered((rows) => [...rows.slice(3), ...rows.slice(0, 3)])],
  "files-swapped": [original, true],
  "string-30": [withString(30)],
  "string-200": [withString(200)],
};
const [, , ...edits] = Object.keys(versions);

function build(name) {
  const [text, isSwapped] = versions[name];
  const folder = path.join(builds, name);
  const files = {
    "kernels.cpp": text,
    "other.cpp": unused(4).replace("unused", "other"),
    "CMakeLists.txt": `cmake_minimum_required(VERSION 3.20)
      project(kernels CXX)
      set(CMAKE_CXX_STANDARD 20)
      find_package(benchmark REQUIRED)
      add_executable(kernels ${isSwapped ? "other.cpp kernels.cpp" : "kernels.cpp other.cpp"})
      target_link_libraries(kernels benchmark::benchmark)\n`,
  };
  fs.mkdirSync(folder, { recursive: true });
  for (const [file, content] of Object.entries(files)) {
    const place = path.join(folder, file);
    if (!fs.existsSync(place) || fs.readFileSync(place, "utf8") !== content)
      fs.writeFileSync(place, content);
  }
  const script = "cmake -B build -G Ninja -DCMAKE_BUILD_TYPE=Release && cmake --build build";
  if (spawnSync("sh", ["-c", script], { cwd: folder }).status !== 0)
    throw new Error(`${folder} does not build`);
}

/** As a new file, like that of a new build. */
function install(name, plan) {
  const program = path.join(builds, name, "build/kernels");
  fs.copyFileSync(program, `${program}.new`);
  fs.renameSync(`${program}.new`, program);
  fs.writeFileSync(`${program}.plan`, plan);
  return program;
}

const gate = (percent) => [`--fail-if=median:${percent}%`];
const countGate = ["--fail-if=instructions:0.5%"];
/**
 * `percent` more work goes into `kernel`, or into each in turn. Both sides get `plan`. With
 * `isUnedited` they are copies of one executable.
 */
const cases = {
  identical: { flags: gate(2), isUnedited: true },
  harmless: { flags: gate(2) },
  "harmless-5%": { flags: gate(5) },
  mixed: { flags: gate(5), plan: "copies 0 mixed 1" },
  slower: { flags: gate(2), percent: 5 },
  uncounted: { flags: gate(5), percent: 7, kernel: "system" },
  "timed-1%": {
    flags: [...gate(0.5), "--budget=0.5s", "--no-count"],
    percent: 1,
    isUnedited: true,
  },
  "slow-start": { flags: gate(5), plan: "copies 50 startup 1000" },
  many: { flags: gate(5), plan: "copies 0 tiny 2000" },
  "counted-harmless": { flags: countGate },
  "counted-1%": { flags: countGate, percent: 1 },
};

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "benched-edits-"));
const env = { ...process.env };
if (words.includes("no-valgrind")) {
  env.PATH = scratch;
  for (const name of ["ld", "as"]) fs.symlinkSync(`/usr/bin/${name}`, path.join(scratch, name));
}
// What `init` writes where Valgrind works.
if (!words.includes("no-valgrind"))
  fs.writeFileSync(path.join(scratch, "benched.toml"), "count = true\n");

const timesOf = (side, ...flags) =>
  JSON.parse(spawnSync(side, ["--benchmark_format=json", ...flags], { encoding: "utf8" }).stdout)
    .benchmarks;

/** Each gives the names that are over `limit`. */
const peers = {
  threshold(sides, limit) {
    const [base, head] = sides.map((side) => timesOf(side, "--benchmark_min_time=0.1"));
    const before = (name) => base.find((one) => one.name === name).real_time;
    return head
      .filter((one) => one.real_time / before(one.name) - 1 > limit)
      .map((one) => one.name);
  },
  /** With the nine repetitions that it asks for. The median must be over, and the U test agree. */
  "compare.py"(sides, limit) {
    const file = path.join(scratch, "compared.json");
    const flags = ["--benchmark_repetitions=9", "--benchmark_min_time=0.01"];
    const tool = ["/usr/share/benchmark/compare.py", "--dump_to_json", file, "benchmarks"];
    const { status, stderr } = spawnSync("/usr/bin/python3", [...tool, ...sides, ...flags]);
    if (status !== 0) throw new Error(`install libbenchmark-tools: ${stderr}`);
    const rows = JSON.parse(fs.readFileSync(file, "utf8"));
    const change = (name) => rows.find((row) => row.name === `${name}_median`).measurements[0].time;
    return rows
      .filter((row) => row.utest.time_pvalue < 0.05 && change(row.name) > limit)
      .map((row) => row.name);
  },
};

function ab(sides, flags) {
  const start = performance.now();
  if (peer) {
    const names = peers[peer](sides, parseFloat(flags[0].split(":")[1]) / 100);
    const rows = names.map((name) => ({
      id: `::${name}`,
      verdict: "regressed",
      gate_failed: true,
    }));
    return { rows, seconds: (performance.now() - start) / 1000 };
  }
  const { stdout, stderr } = spawnSync(
    baseline ?? path.resolve(buildDir, "benched"),
    ["ab", ...sides, ...flags, "--format=json"],
    { cwd: scratch, env, encoding: "utf8", maxBuffer: 1 << 28 },
  );
  if (!stdout) throw new Error(stderr);
  return { rows: JSON.parse(stdout).rows, seconds: (performance.now() - start) / 1000 };
}

/** Each edit is made and undone in turn, for each kernel in turn. */
function trial({ flags, percent = 0, kernel: chosen, plan = "", isUnedited }, number) {
  const edit = isUnedited ? "copy" : edits[(number + (number >> 4)) % edits.length];
  const [before, after] = (number >> 3) % 2 ? [edit, "original"] : ["original", edit];
  const kernel = chosen ?? kernels[(number + (number >> 3)) % kernels.length];
  const { rows, seconds } = ab(
    [
      install(before, `${kernel} 100 ${plan}`),
      install(after, `${kernel} ${100 + percent} ${plan}`),
    ],
    flags,
  );
  const flagged = rows.filter((row) => row.gate_failed || row.undecided);
  const isCulprit = (row) => percent > 0 && row.id.endsWith(`::${kernel}`);
  const isCaught = flagged.some((row) => isCulprit(row) && row.gate_failed);
  const alarms = flagged.filter((row) => !isCulprit(row));
  for (const row of alarms)
    console.log(`  ${before} to ${after}: ${row.id} is ${row.verdict} at ${row.interval}`);
  if (percent > 0 && !isCaught) console.log(`  ${before} to ${after}: missed ${kernel}`);
  return { isCaught, isFalse: alarms.length > 0, seconds };
}

/** The truth is the median of nine runs of each side in turn, at the library's own length. */
function sizes() {
  const sides = [install("original", "copies 0 sized 0"), install("copy", "copies 0 sized 1")];
  const runs = Array.from({ length: 9 }, () => sides.map((side) => timesOf(side)));
  const answers = Array.from({ length: 5 }, () => ab(sides, gate(5)).rows);
  const percent = (ratio) => `${(100 * (ratio - 1)).toFixed(1)}%`;
  runs[0][0].forEach(({ name }, i) => {
    const ratios = runs.map(([base, head]) => head[i].real_time / base[i].real_time);
    const found = answers.map((rows) => rows.find(({ id }) => id.endsWith(`::${name}`)).ratio);
    console.log(
      `${name}: long runs ${percent(ratios.sort((a, b) => a - b)[4])}, ab ${found.map(percent).join(" ")}`,
    );
  });
}

Object.keys(versions).forEach(build);
try {
  withCompetitors(words, () => {
    runCases(words, (name, number) => trial(cases[name], number));
    if (words.includes("sizes")) sizes();
  });
} finally {
  fs.rmSync(scratch, { recursive: true });
}
