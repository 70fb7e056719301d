// What other tools' own sources say of their files, beyond the usual case.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Project, sourceDir } from "../support/project.js";

function show(name, content) {
  const project = new Project();
  project.write(name, typeof content === "string" ? content : JSON.stringify(content));
  return project.ask("show", name);
}

const good = '<BenchmarkResults name="a" samples="1"><mean value="5"/></BenchmarkResults>';
const catch2 = (body) =>
  `<Catch2TestRun name="t"><TestCase name="c">${good}${body}<OverallResult success="false"/></TestCase></Catch2TestRun>`;

test("Catch2: a failed assertion fails the run", () => {
  const { status, problems } = show("r.xml", catch2(""));
  assert.deepEqual([status, problems], ["failed", ["the test c failed"]]);
});

test("Catch2: a crash inside a benchmark costs only that one", () => {
  const crash =
    '<BenchmarkResults name="b"><FatalErrorCondition>SIGSEGV</FatalErrorCondition></BenchmarkResults>';
  assert.deepEqual(
    show("r.xml", catch2(crash)).measurements.map(({ status }) => status),
    ["ok", "crashed"],
  );
});

test("hyperfine: memory is a running maximum, and a parameter need not be in the command", () => {
  const result = (side, bytes) => ({
    command: "make",
    times: [1],
    mean: 1,
    memory_usage_byte: [bytes],
    parameters: { side },
  });
  const { measurements } = show("r.json", {
    results: [result("old", 9), result("new", 9), result("big", 10)],
  });
  assert.deepEqual(
    measurements.map(({ id, measures }) => [id, measures.peak_memory?.samples]),
    [
      ["make/side=old", [9]],
      ["make/side=new", undefined],
      ["make/side=big", [10]],
    ],
  );
});

test("hyperfine: a scan is one family, wherever its value occurs", () => {
  const results = ["1", "3", "30"].map((n) => ({
    command: `python3 sort.py -j ${n} out${n}.txt 3`,
    times: [1],
    parameters: { n },
  }));
  for (const { family } of show("r.json", { results }).measurements)
    assert.equal(family, "python3 sort.py -j {n} out{n}.txt 3");
});

test("github-action-benchmark: no iteration is no time of 0", () => {
  const bench = (name, value) => ({
    name,
    value,
    unit: "ns/iter",
    extra: `iterations: ${value}\ncpu: ${value} ns\nthreads: 1`,
  });
  const run = {
    commit: { id: "a".repeat(40) },
    date: 1e12,
    tool: "googlecpp",
    benches: [bench("a", 3), bench("b", 0)],
  };
  const { measurements } = show("data.json", {
    lastUpdate: 1e12,
    repoUrl: "",
    entries: { Suite: [run] },
  });
  assert.deepEqual(
    measurements.map(({ status }) => status),
    ["ok", "skipped"],
  );
});

test("BMF: each spelling of the ignore suffix", () => {
  const names = ["a-bencher-ignore", "b_bencher_ignore", "cBencherIgnore"];
  const { measurements } = show(
    "r.json",
    Object.fromEntries(names.map((name) => [name, { latency: { value: 1 } }])),
  );
  assert.deepEqual(
    measurements.map(({ name, exempt }) => exempt && name),
    ["a", "b", "c"],
  );
});

test("asv: a result from another version of a benchmark is left out", () => {
  const project = new Project();
  project.shell(`cp -r ${sourceDir}/tests/samples/asv/results .`);
  const suite = project.json("results/benchmarks.json");
  const [name] = Object.keys(suite);
  suite[name].version = "rewritten";
  project.write("results/benchmarks.json", JSON.stringify(suite));
  assert.ok(project.complaint(0, "import-asv", "results").includes(`version of ${name}`));
  assert.ok(!project.benched("export", "--format", "csv").includes(name));
});

const samplesOf = (run, name = "time") =>
  run.measurements.map(({ id, measures }) => [id, measures[name].samples]);

test("hyperfine 2: each run is an object, with a peak memory of its own", () => {
  const run = (value) => ({
    time_wall_clock: { value, unit: "second" },
    memory_peak_resident: { value: 9, unit: "byte" },
    exit_code: 0,
  });
  const result = (command) => ({
    command,
    measurements: [run(1), run(3)],
    summary: { time_wall_clock: { mean: 2, median: 2, min: 1, max: 3 } },
  });
  const shown = show("r.json", { schema_version: 2, results: [result("a"), result("b")] });
  assert.deepEqual(samplesOf(shown), [
    ["a", [1, 3]],
    ["b", [1, 3]],
  ]);
  assert.deepEqual(samplesOf(shown, "peak_memory")[1], ["b", [9, 9]]);
});

test("nanobench: a time is for one unit of a batch, in JSON and CSV", () => {
  const measurements = [
    { iterations: 5, elapsed: 8 },
    { iterations: 5, elapsed: 12 },
  ];
  const result = { title: "maps", name: "find", batch: 4, "median(elapsed)": 10, measurements };
  assert.deepEqual(samplesOf(show("r.json", { results: [result] })), [["maps::find", [2, 3]]]);
  const csv = `"title";"name";"unit";"batch";"elapsed";"error %";"instructions";"branches";"branch misses";"total"
"maps";"find";"op";4;10;0.01;0;0;0;1\n"maps";"insert";"op";1;7;0.01;0;0;0;1\n`;
  assert.deepEqual(
    show("r.csv", csv).measurements.map(({ id, measures }) => [
      id,
      Object.keys(measures),
      measures.time.stats.median,
    ]),
    [
      ["maps::find", ["time"], 2.5],
      ["maps::insert", ["time"], 7],
    ],
  );
});

test("CSV: named rows are benchmarks of their own, and text may start with a digit", () => {
  const named = show(
    "r.csv",
    "name,setup,cost\nlarge,4 threads,1000\nsmall,8 threads,1\nlarge,4 threads,1002\n",
  );
  assert.deepEqual(samplesOf(named, "cost"), [
    ["large", [1000, 1002]],
    ["small", [1]],
  ]);
});

function refusal(content) {
  const project = new Project();
  project.write("r.csv", content);
  return project.complaint(2, "show", "r.csv");
}

test("CSV: a benchmark without a number is refused, not dropped", () => {
  assert.match(refusal("name,cost\nlarge,1000\nsmall,\n"), /line 3 has no number for 'small'/);
});

for (const [tool, header, row] of [
  ["nanobench", "title;name;unit;batch;elapsed;error %", "benchmark;find;op;1;VALUE;0,01"],
  ["hyperfine", "command;mean;stddev;median;user;system;min;max", "find;2;1;VALUE;1;1;1;3"],
]) {
  test(`${tool}: a CSV's header may be in capitals and repeat, and a bad cell is named by its line`, () => {
    const good = row.replace("VALUE", "2,5");
    const capitals = header.toUpperCase();
    const { measurements } = show("r.csv", `${capitals}\n${good}\n${capitals}\n`);
    assert.deepEqual(
      measurements.map(({ id, measures }) => [id, measures.time.stats.median]),
      [["find", 2.5]],
    );
    assert.match(refusal(`${header}\n${good}\n${row}\n`), /line 3: '\w+' is 'VALUE', not a finite/);
  });
}

test("BMF: 1000.0 is 1000", () => {
  const idOf = (size) =>
    show("r.json", `{"a":[{"parameters":{"n":${size}},"measures":{"latency":{"value":1}}}]}`)
      .measurements[0].id;
  assert.equal(idOf("1000.0"), idOf("1000"));
});

test("Google Benchmark: a custom context keeps machines and compilers apart, and gives the commit", () => {
  const project = new Project();
  const benchmarks = [{ name: "a", iterations: 1, real_time: 1, cpu_time: 1, time_unit: "ns" }];
  const write = (name, context) =>
    project.write(
      name,
      JSON.stringify({
        context: { num_cpus: 2, cpu_model: "A", compiler: "GNU 12", ...context },
        benchmarks,
      }),
    );
  write("base.json", { git_commit: "0123abc" });
  write("same.json", {});
  write("cpu.json", { cpu_model: "B" });
  write("compiler.json", { compiler: "Clang 19" });
  assert.equal(project.ask("show", "base.json").subject.revision, "0123abc");
  for (const [head, code] of [
    ["same", 0],
    ["cpu", 3],
    ["compiler", 3],
  ])
    project.complaint(code, "compare", "base.json", `${head}.json`, "--fail-if=5%");
});
