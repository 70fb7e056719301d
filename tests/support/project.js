// Scratch folders in which the real benched runs.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { createRequire } from "node:module";
import os from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath, pathToFileURL } from "node:url";

export const sourceDir = fileURLToPath(new URL("../..", import.meta.url));
export const program = process.env.TEST_PROGRAM ?? path.join(sourceDir, "build/release/benched");
export const buildDir = path.dirname(program);
/** A benchmark program that reports the times in the script beside it. */
export const scripted = path.join(buildDir, "tests/fixtures/scripted");
/** Lets Sphinx find the extension, and leaves no bytecode in the sources. */
export const sphinxEnv = {
  PYTHONPATH: path.join(sourceDir, "assets/sphinx"),
  PYTHONDONTWRITEBYTECODE: "1",
};

export const isSanitized = process.env.TEST_SANITIZED === "ON";
/** False for a build with BENCHED_WEB=OFF, which writes no HTML. */
export const hasWeb = process.env.TEST_WEB !== "OFF";

const servers = [];
const folders = [];
process.on("exit", () => {
  for (const server of servers) server.kill();
  for (const folder of folders) fs.rmSync(folder, { recursive: true, force: true });
});

/** On the PATH, or where `./dev test` puts what it takes from conda-forge. */
export function findProgram(name) {
  return [...process.env.PATH.split(path.delimiter), path.join(sourceDir, "build", name, "bin")]
    .map((folder) => path.join(folder, name))
    .find((file) => fs.existsSync(file));
}

/** Ends this test file as skipped unless `present`. In CI it fails instead. */
export function needs(what, present = findProgram(what)) {
  if (present) return present;
  if (process.env.CI) throw new Error(`CI lacks ${what}`);
  console.log(`SKIPPED, it needs ${what}`);
  process.exit(0);
}

/** A program of tests/fixtures. Those named after a release of Google Benchmark are optional. */
export function needsFixture(name) {
  const file = path.join(buildDir, "tests/fixtures", name);
  return needs(`the fixture ${name}`, fs.existsSync(file) && file);
}

/** Loads one of the npm packages of assets/web, where `import` would not look from here. */
export const requirePackage = createRequire(path.join(sourceDir, "assets/web/package.json"));

/** The same for a test file, which `needs` the package. */
export function needsPackage(name) {
  const isInstalled = fs.existsSync(path.join(sourceDir, "assets/web/node_modules", name));
  needs(`${name}, from \`npm --prefix assets/web ci\``, isInstalled);
  return requirePackage(name);
}

/** Makes a package with CPack, and returns its path. */
export function makePackage(generator, extension) {
  const project = new Project();
  const config = path.join(buildDir, "CPackConfig.cmake");
  project.run(["cpack", "--config", config, "-G", generator, "-B", project.folder]);
  return project.path(fs.readdirSync(project.folder).find((name) => name.endsWith(extension)));
}

/** The names of benched's commands, from its own help. */
export function commandNames() {
  return [...new Project().benched("--help").matchAll(/^ {2}([a-z][a-z-]*) {2,}[A-Z]/gm)].map(
    ([, name]) => name,
  );
}

/** A stored document, as commands print it. */
export function withoutChecksum({ checksum, ...run }) {
  assert.match(checksum, /^[0-9a-f]{16}$/);
  return run;
}

export class Project {
  folder = fs.mkdtempSync(path.join(os.tmpdir(), "benched-test-"));
  env = {
    PATH: path.dirname(program) + path.delimiter + process.env.PATH,
    HOME: this.folder,
    XDG_CACHE_HOME: `${this.folder}.cache`,
    LANG: "C.UTF-8",
  };

  constructor() {
    folders.push(this.folder, this.env.XDG_CACHE_HOME);
  }

  path(relative = "") {
    return path.join(this.folder, relative);
  }

  fileUrl(relative) {
    return pathToFileURL(this.path(relative)).href;
  }

  read(relative) {
    return fs.readFileSync(this.path(relative), "utf8");
  }

  has(relative) {
    return fs.existsSync(this.path(relative));
  }

  json(relative) {
    return JSON.parse(this.read(relative));
  }

  write(relative, text) {
    fs.mkdirSync(path.dirname(this.path(relative)), { recursive: true });
    fs.writeFileSync(this.path(relative), text);
  }

  /** Runs a program here. It must exit with `expected`. */
  run([command, ...words], expected = 0) {
    const options = { cwd: this.folder, env: this.env, encoding: "utf8", maxBuffer: 1 << 28 };
    const result = spawnSync(command, words, options);
    assert.equal(result.status, expected, `${command} ${words}: ${result.error ?? result.stderr}`);
    return result;
  }

  /** Runs a script in bash, which stops at the first failure. */
  shell(script, expected = 0) {
    return this.run(["bash", "-eo", "pipefail", "-c", script], expected);
  }

  /** Commits everything, making the repository first if need be. Returns the hash. */
  commit(message) {
    const git = "git -c user.name=test -c user.email=test@example.invalid";
    const script = `[ -e .git ] || git init -q -b main; git add -A; ${git} commit -q --allow-empty -m "$0"`;
    return this.run(["sh", "-ec", `${script}; git rev-parse HEAD`, message]).stdout.trim();
  }

  benched(...words) {
    return this.run([program, ...words]).stdout;
  }

  /** What a command prints with `--format json`. */
  ask(...words) {
    return JSON.parse(this.benched(...words, "--format", "json"));
  }

  /** What a command says on stderr. It must exit with `expected`. */
  complaint(expected, ...words) {
    return this.run([program, ...words], expected).stderr;
  }

  /** Imports a run. `times` has each benchmark's samples in nanoseconds, or just one. */
  record(times, ...flags) {
    this.days = (this.days ?? 0) + 1;
    const benchmarks = Object.entries(times).flatMap(([name, samples]) =>
      [samples].flat().map((time, index, all) => ({
        name,
        run_name: name,
        run_type: "iteration",
        repetitions: all.length,
        repetition_index: index,
        iterations: 10,
        real_time: time,
        cpu_time: time / 2,
        time_unit: "ns",
      })),
    );
    const date = new Date(Date.UTC(2026, 0, this.days)).toISOString();
    this.write("run.json", JSON.stringify({ context: { date, executable: "bench" }, benchmarks }));
    this.benched("import", "run.json", ...flags);
  }

  /** Starts `benched serve` until the tests end, and returns its URL. */
  async serve(...words) {
    const options = { cwd: this.folder, env: this.env, stdio: ["ignore", "pipe", "ignore"] };
    const server = spawn(program, ["serve", ...words], options);
    servers.push(server);
    const [url] = await once(createInterface(server.stdout), "line");
    server.stdout.destroy();
    server.unref();
    return url;
  }
}
