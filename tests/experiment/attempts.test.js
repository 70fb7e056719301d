// Warm-ups, caches, phases, memory and failures: what happens to each attempt.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Lab, mebibyte, phaseScript, samples } from "../support/experiment.js";
import { hasWeb, program } from "../support/project.js";

/** Runs `work.sh` with the run's name, which also notes each start in `starts`. */
function labWith(script, defaults = "", names = ["a"]) {
  const runs = names.map((name) => `{ name = "${name}", vars.who = "${name}" }`);
  const lab = new Lab(`runs = [${runs}]\n[defaults]\ncommand = "sh work.sh \${who}"\n${defaults}`);
  lab.write("work.sh", `echo "$1" >> starts\n${script}`);
  lab.starts = () => lab.read("starts").trim().replaceAll("\n", " ");
  return lab;
}

test("a warm-up comes first, with its overrides, and is never counted", () => {
  const report = 'echo "{\\"cost\\": $COST}" > "$BENCHED_RESULTS"';
  const lab = labWith(
    report,
    'rounds = 2\nenv.COST = "1"\nwarmup = { env.COST = "9", vars.who = "w" }',
  );
  lab.conduct();
  assert.equal(lab.starts(), "w a a");
  assert.deepEqual(samples(lab.stored("latest"), "cost"), [1, 1]);
  assert.ok(lab.has("out/001-a/warmup-1/output.log"));
});

test("an attempt that fills the cache is repeated, and the cache persists under its key", () => {
  const script = `cd "$BENCHED_CACHE"; test -e model && cost=1 || cost=9; touch model
    test -e model -a ! -s model; echo "{\\"cost\\": $cost}" > "$BENCHED_RESULTS"`;
  const lab = labWith(script, 'cache.key = "k"', ["a", "b"]);
  assert.match(lab.conduct().stderr, /added model to the cache/);
  assert.equal(lab.starts(), "a a b");
  assert.deepEqual(samples(lab.stored("run=a"), "cost"), [1]);
  assert.ok(lab.has("out/001-a/round-1-preparation-1/output.log"));
  lab.conduct();
  assert.equal(lab.starts(), "a a b a b");
  lab.write("e.toml", lab.read("e.toml").replace('"k"', '"other"'));
  lab.conduct();
  assert.equal(lab.starts(), "a a b a b a a b");
});

test("each run has its own copy of the cache", () => {
  const lab = labWith('touch "$BENCHED_CACHE/model"', 'cache.key = "k"', ["a", "b"]);
  lab.conduct();
  lab.write("work.sh", 'rm "$BENCHED_CACHE/model"');
  lab.conduct();
  assert.equal(lab.stored("run=b").status, "success");
});

test("a cache that keeps growing fails after cache_retries", () => {
  for (const [keys, starts] of [
    ["", "a a a"],
    ["cache_retries = 0", "a"],
  ]) {
    const lab = labWith('echo more >> "$BENCHED_CACHE/log"', `cache.key = "k"\n${keys}`);
    assert.match(lab.conduct([], 4).stderr, /still added to its cache/);
    assert.equal(lab.starts(), starts);
  }
});

test("a failure is never retried, stops the experiment and keeps what came before", () => {
  const script = 'test $1 = a || { touch "$BENCHED_CACHE/half"; echo broken >&2; exit 3; }';
  const lab = labWith(script, 'cache.key = "k"\nrounds = 2', ["a", "b", "c"]);
  lab.conduct([], 4);
  assert.equal(lab.starts(), "a a b");
  assert.match(lab.read("out/failure.txt"), /the run 'b' failed.*3/);
  assert.equal(lab.read("out/002-b/round-1/output.log"), "broken\n");
  assert.equal(lab.has("out/comparison.html"), hasWeb);
  const history = JSON.parse(lab.benched("history", "--all", "--format", "json"));
  assert.deepEqual(
    history.map(({ status }) => status),
    ["success", "failed"],
  );
});

test("a failed build, output check, warm-up or timeout says which it was", () => {
  for (const [script, keys, status, pattern] of [
    [
      "",
      'build = "echo no compiler; false\\ntrue"',
      5,
      /'a' failed: its build exited[^]*no compiler/,
    ],
    ["echo 41", `output_check = 'grep 42 "$BENCHED_LOG"'`, 4, /output check/],
    ["test $1 = a", 'warmup.vars.who = "w"', 4, /warm-up failed/],
    ["sleep 99", 'timeout = "200ms"', 4, /time/],
    ["echo >> benched.toml", 'rounds = 2\nconfig_files = ["benched.toml"]', 2, /has changed/],
    ['echo "start s w 1" >> "$BENCHED_PHASES"', "", 4, /line 1 starts 's', which never ends/],
    ['echo "end s w 1" >> "$BENCHED_PHASES"', "", 4, /line 1 ends 's' before/],
    ['echo "begin s" >> "$BENCHED_PHASES"', "", 4, /line 1 is not 'start\|end/],
  ]) {
    const lab = labWith(script, keys);
    assert.match(lab.conduct([], status).stderr, pattern);
    assert.match(lab.read("out/failure.txt"), pattern);
  }
});

test("an interrupt ends the run, and keeps the ones before", () => {
  const lab = labWith('test $1 = a || { kill -INT "$(cat pid)"; sleep 99; }', "", ["a", "b", "c"]);
  lab.shell("sh -c 'echo $$ > pid; exec benched experiment run e.toml -o out'; exit $?", 130);
  assert.equal(lab.starts(), "a b");
  assert.equal(lab.json("out/002-b/run.json").status, "interrupted");
  assert.equal(lab.stored("latest").suite.labels.run, "a");
});

test("the output is new, holds the config and the outputs, and compares again", () => {
  const lab = labWith('echo kept > "$BENCHED_OUTPUT/answer"', 'config_files = ["work.sh"]');
  lab.conduct();
  const [{ sha256, copy }] = lab.json("out/plan.json").config_files;
  assert.deepEqual([sha256, lab.read(`out/${copy}`)], [lab.hash("work.sh"), lab.read("work.sh")]);
  assert.equal(lab.read("out/001-a/round-1/output/answer"), "kept\n");
  assert.match(lab.experiment(["run", "e.toml", "-o", "out"], 2).stderr, /out exists already/);
  assert.equal(lab.starts(), "a");

  lab.experiment(["run", "e.toml", "-o", "later"]);
  lab.shell("rm -r .benched");
  const words = ["compare", "out", "later", "--format", "json"];
  const withPage = [...words, "--output", "both.html"];
  const { runs } = JSON.parse(lab.experiment(hasWeb ? withPage : words).stdout);
  assert.deepEqual(
    runs.map(({ name }) => name),
    ["out: a", "later: a"],
  );
  if (hasWeb) assert.match(lab.read("both.html"), /later: a/);
  assert.match(lab.experiment(withPage, 2).stderr, hasWeb ? /exists already/ : /BENCHED_WEB=OFF/);
  assert.match(lab.experiment(["compare", "."], 2).stderr, /no plan.json/);
});

test("a phase is the fastest only beyond the noise, and the table says what was run where", () => {
  const lab = labWith(". ./$1.sh", "", ["a", "b"]);
  lab.write("a.sh", phaseScript([["solve", 1, 0, 71]]));
  lab.write("b.sh", phaseScript([["solve", 1, 0, 75]]));
  const { stdout } = lab.conduct();
  assert.match(stdout, /solve +710 ms +750 ms \(\+5\.6%\)\nMachine: .*cores?/);
});

test("each phase gets figures across workers, and they can be gated", () => {
  const lab = labWith(". ./$1.sh", "", ["a", "b"]);
  lab.write(
    "a.sh",
    phaseScript([
      ["solve", 1, 0, 25],
      ["solve", 2, 0, 5],
      ["solve", 3, 0, 75],
    ]),
  );
  lab.write("b.sh", phaseScript([["solve", 1, 0, 75]]));
  assert.match(lab.conduct().stdout, /solve +500 ms +750 ms \(\+50/, "one round shows no noise");
  const figures = ["mean", "deviation", "count", "max"];
  const run = lab.stored("run=a");
  assert.deepEqual(
    figures.flatMap((one) => samples(run, `phase_solve_${one}`)),
    [0.5, 0.25, 3, 0.75],
  );
  lab.run([program, "compare", "run=a", "run=b", "--fail-if", "phase_solve_mean:40%"], 1);
  lab.run([program, "compare", "run=a", "run=b", "--fail-if", "phase_solve_mean:60%"], 0);
});

test("the memory limit is for the whole tree, orphans too, and stops the run", () => {
  const hold = "dd if=/dev/zero bs=40M count=1 2>/dev/null | sleep 99";
  const lab = labWith(`(${hold} &); (${hold} &); ${hold}`, 'memory = "100MiB"');
  assert.match(lab.conduct([], 4).stderr, /exceeded its memory limit of 100 MiB.*was stopped/);
  const { timelines } = lab.json("out/001-a/run.json");
  assert.ok(timelines.every(({ values }) => Math.max(...values) < 140 * mebibyte));
});

test("progress shows the step, the time and the memory", async () => {
  const lab = labWith("until test -e go; do sleep 0.05; done");
  const line = "(read -r _ </dev/tty; touch go) & benched experiment run e.toml";
  const { status, screen } = await lab.inTerminal(line, [["iB, peak", "\n"]]);
  assert.equal(status, 0, screen);
  assert.match(screen, /a: round 1 of 1: [\d.]+ ?m?s, [\d.]+ .iB, peak [\d.]+ .iB/);
});

test("a build has the cache and a folder for its outputs", () => {
  const build = "build = 'echo >> ${run.cache}/builds; cp ${run.cache}/builds ${run.output}'";
  const lab = labWith("", `cache.key = "k"\n${build}`);
  lab.conduct();
  lab.conduct();
  assert.equal(lab.read("out/001-a/build-output/builds"), "\n\n");
  assert.equal(lab.starts(), "a a");
});

test("no gate passes on an older run, or on an experiment in place of the suite", () => {
  const lab = labWith("", "build = 'test ! -e broken-${who}'", ["a", "b"]);
  const gate = (expected, ...runs) =>
    lab.run([program, "compare", ...runs, "--fail-if", "1000000%"], expected).stderr;
  lab.conduct();
  gate(0);
  lab.benched("run", "--quick", "--command", "true");
  lab.conduct();
  assert.match(gate(2), /the suite would not be judged/);
  gate(0, "run=a", "run=b");
  lab.write("broken-b", "");
  lab.conduct([], 5);
  assert.match(gate(4, "run=a", "run=b"), /newer run .* is failed/);
});

test("the difference between an experiment's runs is not taken for noise", () => {
  const lab = labWith(". ./$1.sh", "", ["a", "b"]);
  lab.write("a.sh", phaseScript([["solve", 1, 0, 25]]));
  lab.write("b.sh", phaseScript([["solve", 1, 0, 75]]));
  for (let i = 0; i < 6; i++) lab.conduct();
  lab.run(
    [program, "compare", "run=a", "run=b", "--significant", "--fail-if", "phase_solve_mean:5%"],
    1,
  );
});

test("comparing experiments with different inputs says so", () => {
  const lab = new Lab('inputs.n.default = "1"\nruns = [{ name = "a", command = "true ${n}" }]');
  lab.conduct();
  lab.experiment(["run", "e.toml", "--set", "n=2", "-o", "other"]);
  assert.match(lab.experiment(["compare", "out", "other"]).stderr, /did different work/);
});

test("pages that forks copy count towards the limit", () => {
  const lab = labWith(
    `perl -e '$s = "a"; $s x= 50 << 20; fork; fork; sleep 1; $s =~ tr/a/b/; sleep 99'`,
    'memory = "150MiB"\ntimeout = "30s"',
  );
  assert.match(lab.conduct([], 4).stderr, /exceeded its memory limit/);
});

test("a label does not fall back on an older experiment when the newest failed", () => {
  const lab = labWith('test ! -e "broken-$1"', "", ["a", "b", "c"]);
  const gate = [program, "compare", "run=b", "run=c", "--fail-if", "peak_memory:1GiB"];
  lab.conduct();
  lab.run([...gate, "--if-undecided", "pass"]);
  lab.write("broken-a", "");
  lab.conduct([], 4);
  assert.match(lab.run(gate, 4).stderr, /the newer run \w+ is failed/);
});
