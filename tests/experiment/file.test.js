// Inputs, variables and layers: from an experiment's file to its plan.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Lab } from "../support/experiment.js";

const run = (keys = "") => `[[runs]]\nname = "a"\ncommand = "true"\n${keys}\n`;
const inputs = `
  inputs.size = { type = "integer", default = 2, min = 1, max = 8, description = "How many" }
  inputs.rate = { type = "number", default = 1 }
  inputs.fast = { type = "boolean", default = false }
  inputs.mode = { choices = ["cpu", "gpu"], required = true }\n`;

test("inputs are typed, and their bounds are inclusive", () => {
  const lab = new Lab(inputs + run());
  lab.conduct(["--set", "mode=gpu", "--set", "size=8", "--set", "rate=0.5", "--set", "fast=true"]);
  assert.deepEqual(lab.json("out/plan.json").inputs, {
    size: 8,
    rate: 0.5,
    fast: true,
    mode: "gpu",
  });
  lab.conduct(["--set", "mode=cpu", "--set", "size=1"]);
  for (const [setting, pattern] of [
    ["size=9", /--set size: '9' is not an integer from 1 to 8/],
    ["size=1.5", /not an integer/],
    ["rate=nan", /not a number/],
    ["fast=maybe", /not true or false/],
    ["mode=tpu", /not one of cpu, gpu/],
    ["sise=1", /no input 'sise'; it has size, rate/],
    ["size=3", /'mode' is required; give --set mode=VALUE/],
  ])
    lab.assertRefused(inputs + run(), pattern, ["--set", setting]);
});

test("a terminal asks for inputs, and again after a bad answer", async () => {
  const lab = new Lab(inputs + run());
  const { status, screen } = await lab.inTerminal(
    "benched experiment run e.toml -o out --set rate=3",
    [
      ["size - How many (an integer from 1 to 8) [2]: ", "11\n"],
      ["'11' is not an integer from 1 to 8", "7\n"],
      ["fast (true or false) [false]: ", "\n"],
      ["mode (one of cpu, gpu): ", "\n"],
      ["mode is required", "gpu\n"],
    ],
  );
  assert.equal(status, 0, screen);
  assert.deepEqual(lab.json("out/plan.json").inputs, {
    size: 7,
    rate: 3,
    fast: false,
    mode: "gpu",
  });

  const silent = await lab.inTerminal("benched experiment validate e.toml --non-interactive");
  assert.equal(silent.status, 2);
  assert.match(silent.screen, /'mode' is required/);
  const ended = await lab.inTerminal("benched experiment validate e.toml", [["size", "\x04"]]);
  assert.equal(ended.status, 2);
});

test("a folder's experiments are offered in a terminal, and never guessed", async () => {
  const lab = new Lab();
  assert.match(lab.experiment(["validate", "."], 2).stderr, /no experiment in/);
  lab.write(".benched/experiments/one.toml", run());
  lab.write(".benched/experiments/profile.toml", "[defaults]");
  assert.match(lab.experiment(["validate", "."]).stdout, /one.toml is valid: 1 run/);
  lab.experiment(["run"]);
  lab.write(".benched/experiments/two.toml", run());
  assert.match(lab.experiment(["validate", "."], 2).stderr, /several.*one.toml.*two.toml/);
  const { screen } = await lab.inTerminal("benched experiment validate .", [
    ["Which experiment? ", "3\n"],
    ["none of these", "2\n"],
  ]);
  assert.match(screen, /two.toml is valid/);
  lab.commit("Add experiments");
  assert.equal(
    lab.shell("git ls-files .benched").stdout,
    ".benched/experiments/one.toml\n.benched/experiments/profile.toml\n.benched/experiments/two.toml\n",
  );
});

test("--help lists the inputs, and like validate it changes nothing", () => {
  const asset = `assets.a = { url = "file:///absent", sha256 = "${"0".repeat(64)}" }\n`;
  const lab = new Lab(inputs + asset + run('build = "touch built"'));
  const { stdout } = lab.experiment(["run", "e.toml", "--help"]);
  assert.match(stdout, /size +2 +an integer from 1 to 8 +How many/);
  assert.match(stdout, /mode +\(required\) +one of cpu, gpu/);
  lab.experiment(["validate", "e.toml", "--set", "mode=cpu"]);
  assert.equal(lab.shell('ls -A; test ! -e "$XDG_CACHE_HOME"').stdout, "benched.toml\ne.toml\n");
});

test("values stay literal, in words and in scripts, and whole references keep their type", () => {
  const lab = new Lab(`
    inputs.text.required = true
    inputs.n = { type = "integer", default = 2 }
    vars = { twice = "\${text}/\${text}", flags = ["-a", "\${n}"], stamp = "at \${timestamp}" }
    [[runs]]
    name = "a"
    rounds = "\${n}"
    build = '''printf '%s|' \${text} "\${text}" '\${text}' > built'''
    command = ["printf", "%s|", "\${twice}", "\${flags}", "$HOME", "$\${text}", "\${stamp}"]`);
  const text = "a b'\"; $(touch x) ${n}";
  lab.conduct(["--set", `text=${text}`]);
  const { timestamp } = lab.json("out/plan.json");
  assert.match(timestamp, /^\d{8}T\d{6}Z$/);
  assert.equal(lab.read("built"), `${text}|`.repeat(3));
  assert.equal(
    lab.read("out/001-a/round-2/output.log"),
    `${text}/${text}|-a|2|$HOME|\${text}|at ${timestamp}|`,
  );
  assert.ok(!lab.has("x"));
});

test("a run overrides the defaults, which override the profile, each with its own paths", () => {
  const lab = new Lab();
  lab.write("profiles/data.txt", "");
  lab.write(
    "profiles/p.toml",
    `[defaults]
    rounds = 3
    command = "sh -c 'echo $A$B$C'"
    env = { A = "p", B = "p", C = "p" }
    required_inputs = ["data.txt"]`,
  );
  lab.write(
    "deep/e.toml",
    `profile = "../profiles/p.toml"
    output = "result"
    defaults = { rounds = 2, env = { B = "d", C = "d" } }
    runs = [{ name = "a" }, { name = "b", rounds = 1, env.C = "r" }]`,
  );
  lab.experiment(["run", "deep/e.toml"]);
  assert.equal(lab.shell("cat deep/result/*/*/output.log").stdout, "pdd\npdd\npdr\n");
  assert.equal(lab.read("deep/result/profile.toml"), lab.read("profiles/p.toml"));
  assert.equal(lab.read("deep/result/experiment.toml"), lab.read("deep/e.toml"));
});

test("only the inputs that shape the work tell benchmarks apart", () => {
  const lab = new Lab(
    `inputs = { size.default = "4", n = { type = "integer", default = 1 }, note.default = "x" }
    runs = [{ name = "\${note}", command = "true \${size}", rounds = "\${n}" }]`,
  );
  lab.conduct();
  assert.deepEqual(Object.keys(lab.stored("latest").measurements[0].parameters), ["size"]);
});

test("a mistake in any run is named before the first one starts", () => {
  const lab = new Lab();
  const first = '[[runs]]\nname = "first"\ncommand = "touch ran"\n';
  const doubling = Array.from({ length: 40 }, (_, i) => `v${i + 1} = "\${v${i}}\${v${i}}"`);
  for (const [text, pattern] of [
    ['vars = { a = "${b}", b = "${a}" }\n' + first, /cycle: a -> b -> a/],
    [`[vars]\nv0 = "x"\n${doubling.join("\n")}\n${first}`, /grows beyond 1 MiB/],
    [first + run('env.A = "${HOME}"'), /e.toml:7: runs.env: \$\{HOME\} is unknown/],
    [first + run('env.A = "${open"'), /never closed/],
    [first + run("round = 2"), /runs.round.*rounds/],
    [first + run("rounds = 0"), /runs.rounds/],
    [first + run('memory = "lots"'), /not a size such as 16GiB/],
    [first + run('required_inputs = ["absent"]'), /'a' lacks the required input absent/],
    [first + run('config_files = ["absent"]'), /lacks the config file/],
    [first + run('warmup.command = "no-such-program"'), /lacks the program no-such-program/],
    [first + run('env.A = "${run.cache}"'), /declares no cache.key/],
    [first + run('sources.s = { repository = "." }'), /needs one of commit, branch and pr/],
    [first + run('sources.s = { repository = ".", branch = "b", pr = 1 }'), /exactly one/],
    [first + first, /a name of its own/],
    [first + '[[runs]]\nname = "b"', /'b': it has no command/],
    ['assets.a.url = "file:///a"\n' + first, /sha256/],
    ['inputs.a.type = "integer"\n' + first, /default/],
    ['inputs.a = { type = "integer", default = 9, max = 3 }\n' + first, /up to 3/],
    ["", /has no \[\[runs\]\]/],
  ])
    lab.assertRefused(text, pattern);
  assert.ok(!lab.has("ran"));
});

test("a value stays whole wherever a script has it", () => {
  const lab = new Lab();
  const text = "a  'b' $(touch x)";
  const inputs = 'inputs = { v.required = true, n = { type = "integer", default = 3 } }\n';
  for (const [script, printed] of [
    ["# it's a comment\necho ${v} a#'${v}'", `${text} a#${text}`],
    ["f() { echo ${v}; }; set -- other; f", text],
    ["cat <<-END\nit's ${v}\n\tEND\necho ${v}", `it's ${text}\n${text}`],
    ["cat <<'END'\nit's\nEND\necho ${v}", `it's\n${text}`],
    ["echo $(( (${n} + 1) << 1 )) ${v}", `8 ${text}`],
    ['echo "$(echo ${v}) ${v}" \\\'${v}', `${text} ${text} '${text}`],
  ]) {
    const command = JSON.stringify(["sh", "-c", script]);
    lab.write(
      "e.toml",
      `${inputs}runs = [{ name = "a", build = ${JSON.stringify(script)}, command = ${command} }]`,
    );
    lab.conduct(["--set", `v=${text}`]);
    for (const log of ["build.log", "round-1/output.log"])
      assert.equal(lab.read(`out/001-a/${log}`), `${printed}\n`, script);
  }
  assert.ok(!lab.has("x"));
  const quoted = run(`build = "cat <<'END'\\n\${v}\\nEND"`);
  lab.assertRefused(inputs + quoted, /delimiter is quoted/, ["--set", "v=1"]);
});

test("a command's parameter stays whole in its script too", () => {
  const lab = new Lab();
  lab.benched("run", "--quick", "--command", "sh -c 'echo {v} > seen'", "--vary", "v=a;touch x");
  assert.equal(lab.read("seen"), "a;touch x\n");
});
