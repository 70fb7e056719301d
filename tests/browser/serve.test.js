import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { program, Project } from "../support/project.js";

/** Unlike fetch, this sends the path and the Host header as they are given. */
async function ask(url, path, options = {}) {
  const [response] = await once(http.request(url, { path, ...options }).end(), "response");
  return { status: response.statusCode, headers: response.headers, body: await text(response) };
}

const project = new Project();
project.record({ a: 100 });
project.benched("report", "--output", "site");
project.write("secret.txt", "secret");
project.write("site-private/secret.txt", "secret");
project.write("site/.git/config", "secret");
project.write("site/sub dir/index.html", "inner");
fs.symlinkSync("../secret.txt", project.path("site/file-link"));
fs.symlinkSync("../site-private", project.path("site/folder-link"));
fs.symlinkSync("sub dir/index.html", project.path("site/inner-link"));
const url = await project.serve("site");

test("it serves a folder on loopback", async () => {
  assert.match(url, /^http:\/\/127\.0\.0\.1:\d+\/$/);
  assert.equal((await ask(url, "/?view=trend")).body, project.read("site/index.html"));
  const head = await ask(url, "/assets/benched.js", { method: "HEAD" });
  assert.deepEqual([head.status, head.body], [200, ""]);
  assert.match(head.headers["content-type"], /javascript/);
  assert.equal(
    +head.headers["content-length"],
    fs.statSync(project.path("site/assets/benched.js")).size,
  );
  assert.equal((await ask(url, "/sub%20dir")).headers.location, "./sub%20dir/");
  assert.equal(
    (await ask(url, "/inner-link", { headers: { Range: "bytes=99-999" } })).body,
    "inner",
  );
});

test("nothing outside the folder, and nothing hidden, is served", async () => {
  for (const path of [
    "/../secret.txt",
    "/%2e%2e/secret.txt",
    "/assets/..%2f..%2fsecret.txt",
    `/${project.path("secret.txt")}`,
    "/file-link",
    "/folder-link/secret.txt",
    "/.git/config",
    "/index.html%00",
    "/data/",
  ]) {
    assert.equal((await ask(url, path)).status, 404, path);
  }
});

test("only GET and HEAD are allowed", async () => {
  for (const method of ["POST", "PUT", "DELETE", "PATCH", "OPTIONS"]) {
    const { status, headers } = await ask(url, "/index.html", { method });
    assert.deepEqual([status, headers.allow], [405, "GET, HEAD"], method);
  }
});

test("a foreign Host header is refused", async () => {
  const status = async (host) => (await ask(url, "/", { headers: { Host: host } })).status;
  assert.equal(await status("example.com"), 403);
  assert.equal(await status(`localhost.example.com:${new URL(url).port}`), 403);
  assert.equal(await status("localhost:8000"), 200);
});

test("a busy port and a missing folder are clear errors", () => {
  const { port } = new URL(url);
  const stderr = project.complaint(5, "serve", "site", "--port", port);
  assert.match(stderr, new RegExp(`port ${port} is already in use`));
  assert.match(project.complaint(2, "serve", "nowhere"), /nowhere is not a folder/);
  assert.match(project.complaint(2, "serve", "site", "--relative"), /served as it is/);
  assert.match(project.complaint(2, "serve", "--port", "70000"), /not a port/);
});

test("without a folder it follows the history and the config, and writes nothing", async () => {
  const live = new Project();
  const address = await live.serve();
  const report = async () => JSON.parse((await ask(address, "/data/report.json")).body);
  assert.equal((await report()).runs.length, 0);
  assert.deepEqual(fs.readdirSync(live.folder), []);
  live.record({ a: 100 });
  assert.equal((await report()).benchmarks[0].name, "a");
  live.write("benched.toml", "nonsense =");
  assert.match((await ask(address, "/")).body, /not valid TOML/);
  live.write("benched.toml", '[aliases.benchmarks]\na = "b"');
  assert.equal((await report()).benchmarks[0].name, "b");
});

test("without a folder it follows the checked-out branch", async () => {
  const live = new Project();
  live.write(".gitignore", "*");
  live.record({ a: 100 }, "--subject-revision", live.commit("Root"));
  live.shell("git checkout -qb side");
  live.record({ a: 200 }, "--subject-revision", live.commit("On the side"));
  live.shell("git checkout -q main");
  live.record({ a: 300 }, "--subject-revision", live.commit("On main"));
  const address = await live.serve();
  const aside = async () => {
    const { runs } = JSON.parse((await ask(address, "/data/report.json")).body);
    return runs.findIndex((run) => run.order === null);
  };
  assert.equal(await aside(), 1);
  live.shell("git checkout -q side");
  assert.equal(await aside(), 2);
});

test("--open hands the URL to the browser, and Ctrl-C ends it", async () => {
  project.write("browser", 'echo "$1" > opening && mv opening opened');
  const env = { ...project.env, BROWSER: "sh browser" };
  const server = spawn(program, ["serve", "site", "--open"], { cwd: project.folder, env });
  const [printed] = await once(server.stdout, "data");
  for (let i = 0; i < 1000 && !project.has("opened"); i++) await sleep(10);
  server.kill("SIGINT");
  assert.deepEqual(await once(server, "exit"), [130, null]);
  assert.equal(project.read("opened"), String(printed));
});
