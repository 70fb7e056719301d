// What the Sphinx extension writes and says. sphinx-pages.test.js opens the result in a browser.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { Project, needs, program, sourceDir, sphinxEnv } from "../support/project.js";

const sphinx = needs("sphinx-build");
const extension = sphinxEnv.PYTHONPATH;

function directive(options = {}, argument = "") {
  const lines = Object.entries(options).map(([name, value]) => `   :${name}: ${value}\n`);
  return `.. benched:: ${argument}\n${lines.join("")}\n`;
}

/** A project with a store at its top, and its documentation in docs/. */
class Docs extends Project {
  constructor(pages, conf = "") {
    super();
    Object.assign(this.env, sphinxEnv);
    this.write("benched.toml", "");
    this.configure(conf);
    this.write("docs/index.rst", "Top\n===\n\n.. toctree::\n   :glob:\n\n   **\n");
    for (const [name, text] of Object.entries(pages)) this.page(name, text);
  }

  configure(conf) {
    this.write("docs/conf.py", `extensions = ["benched_sphinx"]\nversion = "1"\n${conf}\n`);
  }

  page(name, text) {
    this.write(`docs/${name}.rst`, `Page\n====\n\n${text}`);
  }

  withHistory() {
    this.record({ BM_parse: 100, BM_sort: 2000 }, "--machine", "lab", "--label", "tier=old");
    this.record({ BM_parse: 150, BM_sort: 2000 }, "--machine", "lab");
    return this;
  }

  build(builder = "html", { flags = ["-W"], status = 0 } = {}) {
    const folders = ["-d", "out/doctrees", "docs", `out/${builder}`];
    return this.run([sphinx, "-b", builder, ...flags, ...folders], status);
  }

  /** The messages of a build that fails even without -W. */
  errors() {
    return this.build("html", { flags: [], status: 1 }).stderr;
  }

  /** The report that a built page's element names. */
  report(page, builder = "html") {
    const file = `out/${builder}/${page}.html`;
    const [, src] = this.read(file).match(/<benched-report src="([^"]+)"/);
    return this.json(path.join(path.dirname(file), src));
  }

  names(page) {
    return this.report(page).benchmarks.map(({ name }) => name);
  }

  dataFolders() {
    return fs.readdirSync(this.path("out/html/_static/benched")).filter((n) => !n.includes("."));
  }

  /** Builds, and returns those of `pages` that were written. */
  rewritten(pages) {
    const time = (page) => fs.statSync(this.path(`out/html/${page}.html`)).mtimeMs;
    const before = pages.map(time);
    this.build();
    return pages.filter((page, index) => time(page) !== before[index]);
  }
}

test("each source and each option that limits the data, read in parallel", () => {
  const docs = new Docs({
    store: directive(),
    "deep/file": directive({}, "../my report.json"),
    "deep/rooted": directive({ "benchmark-filter": "*sort" }, "/my report.json"),
    folder: directive({}, "../other"),
    site: directive({}, "../site"),
    filter: directive({ "benchmark-filter": "BM_p*" }),
    preselected: directive({ benchmark: "BM_parse" }),
    selector: directive({ selector: "tier=old" }),
    selectors: directive({ selector: "latest, 'tier=old'" }),
    preset: directive({ preset: "sorting" }),
  }).withHistory();
  docs.write("benched.toml", '[reports.sorting]\nbenchmark = "*sort"\nview = "trend"\nlatest = 1');
  docs.benched("report", "--output", "docs/my report.json");
  docs.record({ BM_other: 5 }, "--results-dir", "other");
  docs.benched("report", "--results-dir", "other", "--format", "html", "--output", "site");
  docs.record({ BM_parse: 150 }, "--machine", "lab");
  docs.build("html", { flags: ["-W", "-j", "2"] });

  const runs = (page) => docs.report(page).runs.map(({ date }) => Number(date.slice(8, 10)));
  assert.deepEqual(runs("store"), [1, 2, 4]);
  assert.deepEqual(runs("deep/file"), [1, 2]);
  assert.deepEqual(docs.names("deep/rooted"), ["BM_sort"]);
  assert.deepEqual(docs.names("folder"), ["BM_other"]);
  assert.deepEqual(docs.names("site"), ["BM_other"]);
  assert.deepEqual(docs.names("filter"), ["BM_parse"]);
  assert.deepEqual(docs.names("preselected"), ["BM_parse", "BM_sort"]);
  assert.deepEqual(runs("selector"), [1]);
  assert.deepEqual(runs("selectors"), [1, 4]);
  assert.deepEqual(runs("preset"), [2]);
  assert.equal(docs.report("preset").view, "trend");
  assert.match(docs.read("out/html/deep/file.html"), /"\.\.\/_static\/benched\/benched\.js/);
  assert.doesNotMatch(docs.read("out/html/index.html"), /benched\.(js|css)/);
});

test("a page is written again when its data changes, and only then", () => {
  const pages = { all: directive(), preset: directive({ preset: "one" }), plain: "Text." };
  const names = Object.keys(pages);
  const docs = new Docs(pages).withHistory();
  docs.write("benched.toml", '[reports.one]\nbenchmark = "*sort"');
  docs.build();
  assert.deepEqual(docs.rewritten(names), []);

  docs.record({ BM_parse: 90 }, "--machine", "lab");
  // Another builder sees the change first, through the same doctrees.
  docs.build("text");
  assert.deepEqual(docs.rewritten(names), ["all"]);
  assert.equal(docs.report("all").runs.length, 3);
  assert.deepEqual(docs.names("preset"), ["BM_sort"]);

  docs.write("benched.toml", '[reports.one]\nbenchmark = "*parse"');
  assert.deepEqual(docs.rewritten(names), ["preset"]);
  assert.deepEqual(docs.names("preset"), ["BM_parse"]);
  assert.equal(docs.dataFolders().length, 2);

  docs.page("all", "No report now.");
  fs.rmSync(docs.path("docs/preset.rst"));
  docs.build();
  assert.deepEqual(docs.dataFolders(), []);
});

test("other builders get tables, whose rows the options choose", () => {
  const docs = new Docs(
    {
      all: directive(),
      chosen: directive({ metric: "cpu_time", benchmark: "BM_parse", machine: "l?b, attic" }),
      toolchain: directive({ compiler: "g++-14.2, 12", memory: "15.9, 8 GiB" }, "../demo/results"),
      searched: directive({ search: "SORT bm", variant: "usual" }),
      variant: directive({ variant: "avx2" }),
      none: directive({ python: "3.12" }, "../demo"),
    },
    'project = "p"\ncopyright = "nobody"',
  ).withHistory();
  docs.record({ BM_parse: 7, "BM_<b>*50%*_{x}": 3 }, "--machine", "desk");
  docs.benched("demo", "--output", "demo");
  docs.build("text");
  const all = docs.read("out/text/all.txt");
  assert.match(all, /Latest median time on lab:/);
  assert.match(all, /\| BM_parse +\| 150 ns +\| \+50\.0% +\| regressed +\| 2026-01-02 +\|/);
  assert.match(all, /\| BM_<b>\*50%\*_\{x\} +\| 3\.00 ns /);
  assert.deepEqual(docs.read("out/text/searched.txt").match(/BM_\w+/g), ["BM_sort"]);
  assert.match(docs.read("out/text/variant.txt"), /no benchmark results/);
  const chosen = docs.read("out/text/chosen.txt");
  assert.match(chosen, /median cpu_time on lab:[^]*BM_parse +\| 75\.0 ns/);
  assert.doesNotMatch(chosen, /BM_sort|desk/);
  assert.deepEqual(
    docs
      .read("out/text/toolchain.txt")
      .match(/^Latest .*/gm)
      .sort(),
    ["Latest median time on ci-arm · gcc 14:", "Latest median time on ci-small · gcc 12:"],
  );
  assert.match(docs.read("out/text/none.txt"), /no benchmark results/);

  for (const [builder, file, pattern] of [
    ["latex", "p.tex", /\\begin\{tabulary\}[^]*\*50\\%\*/],
    ["man", "p.1", /\.TS[^]*150 ns/],
    ["epub", "all.xhtml", /<td><p>150 ns/],
  ]) {
    docs.build(builder);
    assert.match(docs.read(`out/${builder}/${file}`), pattern);
    assert.ok(!docs.has(`out/${builder}/_static/benched`));
  }

  docs.record({ BM_parse: 300 }, "--machine", "lab");
  docs.build("text");
  assert.match(docs.read("out/text/all.txt"), /300 ns +\| \+100\.0%/);
});

test("a table tells repeated names apart, and has no date for a run without one", () => {
  const docs = new Docs({ page: directive({}, "../undated.json") });
  const benchmarks = [0, 1].map((family_index) => ({
    ...{ name: "BM_a", run_name: "BM_a", run_type: "iteration", family_index },
    ...{ iterations: 1, real_time: 5, cpu_time: 5, time_unit: "ns" },
  }));
  docs.write("run.json", JSON.stringify({ context: { executable: "bench" }, benchmarks }));
  docs.benched("report", "run.json", "--output", "undated.json");
  docs.build("text");
  assert.match(docs.read("out/text/page.txt"), /\| BM_a#2 +\| 5\.00 ns +\|\n/);
});

test("an empty store is a notice, and a filter that matches nothing a warning", () => {
  const docs = new Docs({ all: directive(), some: directive({ "benchmark-filter": "BM_typo" }) });
  assert.match(docs.build().stdout, /all\.rst:4: benched: .*there are no runs in/);
  assert.deepEqual(docs.names("all"), []);
  const { stderr } = docs.withHistory().build("html", { flags: [] });
  assert.match(stderr, /some\.rst:4: WARNING: benched: the report is empty/);
});

test("bad data fails every build, at the directive's line", () => {
  const docs = new Docs({
    missing: directive({}, "nowhere"),
    broken: directive({}, "broken.json"),
    selector: directive({ selector: "v9" }),
    preset: directive({ preset: "absent" }),
    metric: directive({ metric: "cpu_tim" }),
    good: directive(),
  }).withHistory();
  docs.write("docs/broken.json", '{"schema_version": 1}');
  for (const errors of [docs.errors(), docs.errors()]) {
    assert.match(errors, /missing\.rst:4: ERROR: benched: .*nowhere does not exist/);
    assert.match(errors, /broken\.rst:4: ERROR: benched: .*broken\.json: the key 'title'/);
    assert.match(errors, /selector\.rst:4: ERROR: benched: .*v9/);
    assert.match(errors, /preset\.rst:4: ERROR: benched: .*no \[reports\.absent\]/);
    assert.match(errors, /metric\.rst:4: ERROR: benched: .*'cpu_tim'/);
  }
  assert.equal(docs.report("good").runs.length, 2);
});

test("a bad option says what it takes", () => {
  const cases = [
    [{ view: "pie" }, /"pie" unknown; choose from "overview"/],
    [{ "x-axis": "date" }, /"date" unknown; choose from "version"/],
    [{ theme: "blue" }, /"blue" unknown; choose from "inherit"/],
    [{ "hide-controls": "view, colour" }, /"colour" unknown/],
    [{ memory: "16, lots" }, /"lots" is not a number of GiB/],
    [{ selector: "latest --output=x" }, /"--output=x" is not a selector/],
    [{ selector: "'open" }, /No closing quotation/],
    [{ preset: "" }, /it needs a value/],
  ];
  const docs = new Docs({ page: cases.map(([options]) => directive(options)).join("") });
  const { stderr } = docs.build("html", { flags: [] });
  for (const [, message] of cases) assert.match(stderr, message);
});

test("handlers may replace the report or change it in place", () => {
  const manual = fs.readFileSync(path.join(sourceDir, "docs/guides/docs-build.md"), "utf8");
  const [handler] = manual.match(/^def hide_experiments[^`]+/m);
  const docs = new Docs({ page: directive({ view: "trend" }) }, handler).withHistory();
  docs.record({ BM_experiment: 1 });
  docs.build();
  assert.deepEqual(docs.names("page"), ["BM_parse", "BM_sort"]);
  assert.equal(docs.report("page").runs.length, 2);

  docs.configure(`
def double(app, report, docname, options):
    report["title"] = docname + " " + options["view"]
    for series in report["benchmarks"][0]["series"]:
        series["median"] = [2 * value for value in series["median"]]
def setup(app):
    app.connect("benched-process-report", double)`);
  docs.build();
  const report = docs.report("page");
  assert.equal(report.title, "page trend");
  assert.equal(report.overviews[0].rows[0].text, "2.00 ns");
});

test("what handlers leave is validated", () => {
  const cases = {
    invalid: /not valid: runs: it is not an array/,
    mutated: /not valid: the key 'title' is missing/,
    empty: /not valid: it is not a report/,
    list: /must return a dict or None, not list/,
    set: /not JSON: Object of type set/,
    nan: /not JSON: Out of range float/,
    twice: /2 handlers of benched-process-report returned a replacement/,
  };
  const pages = Object.fromEntries(Object.keys(cases).map((name) => [name, directive()]));
  const conf = `
def first(app, report, docname, options):
    if docname == "mutated":
        del report["title"]
    return {
        "invalid": {**report, "runs": 3},
        "empty": {},
        "list": [],
        "set": {**report, "title": {1}},
        "nan": {**report, "title": float("nan")},
        "twice": dict(report),
    }.get(docname)
def second(app, report, docname, options):
    return dict(report) if docname == "twice" else None
def setup(app):
    app.connect("benched-process-report", first)
    app.connect("benched-process-report", second)`;
  const errors = new Docs(pages, conf).withHistory().errors().split("\n");
  for (const [page, message] of Object.entries(cases))
    assert.match(errors.find((line) => line.includes(`/${page}.rst:4: ERROR`)) ?? page, message);
});

test("the program is the configured one, or the installed one, and only ever reports", () => {
  const docs = new Docs({ page: directive() }).withHistory();
  docs.env.PATH = docs.path("nothing");
  assert.match(docs.errors(), /benched is not on the PATH; install it, or set benched_executable/);

  docs.configure('benched_executable = "../tools/spy"');
  assert.match(docs.errors(), /benched_executable is '\.\.\/tools\/spy', which is not a program/);
  docs.write("tools/spy", `#!/bin/sh\necho "$1" >> "$HOME/calls"\nexec "$REAL" "$@"\n`);
  fs.chmodSync(docs.path("tools/spy"), 0o755);
  docs.env.REAL = program;
  docs.build();
  assert.match(docs.read("calls"), /^(report\n)+$/);

  docs.configure("");
  docs.env.PYTHONPATH = docs.path("prefix/share/benched/sphinx");
  fs.cpSync(extension, docs.env.PYTHONPATH, { recursive: true });
  fs.mkdirSync(docs.path("prefix/bin"));
  fs.symlinkSync(program, docs.path("prefix/bin/benched"));
  docs.build();
  assert.equal(docs.report("page").runs.length, 2);
});

test("benched_config and BENCHED_RESULTS_DIR choose another store", () => {
  const conf = 'from pathlib import Path\nbenched_config = Path("../ci/other.toml")';
  const docs = new Docs({ page: directive() }, conf).withHistory();
  docs.write("ci/other.toml", 'results_dir = "runs"');
  docs.record({ BM_configured: 1 }, "--config", "ci/other.toml");
  docs.build();
  assert.deepEqual(docs.names("page"), ["BM_configured"]);

  docs.env.BENCHED_RESULTS_DIR = "elsewhere";
  docs.record({ BM_variable: 1 });
  docs.build();
  assert.deepEqual(docs.names("page"), ["BM_variable"]);

  docs.commit("Start");
  docs.env.BENCHED_RESULTS_DIR = "git:results";
  docs.record({ BM_on_a_branch: 1 });
  docs.build();
  assert.deepEqual(docs.names("page"), ["BM_on_a_branch"]);
});

test("pip installs a typed package with the program's version", () => {
  const docs = new Docs({ page: directive() }).withHistory();
  const python = fs
    .readFileSync(sphinx, "utf8")
    .match(/^#!(.+)/)[1]
    .split(" ");
  fs.cpSync(extension, docs.path("copy"), { recursive: true });
  docs.env.PYTHONPATH = docs.path("packages");
  const offline = ["--no-index", "--no-build-isolation", "--no-deps"];
  docs.run([...python, "-m", "pip", "install", ...offline, "--target", "packages", "./copy"]);
  const [version] = docs.benched("--version").match(/\d+\.\d+\.\d+/);
  assert.ok(docs.has(`packages/benched_sphinx-${version}.dist-info`));
  assert.ok(docs.has("packages/benched_sphinx/py.typed"));
  docs.build();
  assert.equal(docs.report("page").runs.length, 2);
});
