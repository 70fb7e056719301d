// What a benchmark reads, loads or starts is a part of each side.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { Project } from "../support/project.js";

const source = `#include <benchmark/benchmark.h>
#include <dlfcn.h>
#include <sys/socket.h>
#include <unistd.h>
#include <filesystem>
#include <fstream>
void add(const char* name, double (*cost)()) {
  benchmark::RegisterBenchmark(name, [=](benchmark::State& state) {
    for (auto _ : state) state.SetIterationTime(cost() * (1e-6 + getpid() % 97 * 1e-12));
  })->UseManualTime()->Iterations(1);
}
double from_module(const char* name) {
  return reinterpret_cast<double (*)()>(dlsym(dlopen(name, RTLD_NOW), "cost"))();
}
int main(int argc, char** argv) {
  add("module", [] { return from_module("./build/module.so"); });
  add("searched", [] { return from_module("searched.so"); });
  add("indirect", [] { return from_module("./build/outer.so"); });
  add("helper", []() -> double { return WEXITSTATUS(system("build/helper")); });
  add("size", []() -> double { std::ifstream file("data"); return std::filesystem::file_size("data"); });
  add("outside", [] { double cost; std::ifstream(getenv("OUTSIDE")) >> cost; return cost; });
  add("variable", [] { return atof(getenv("COST")); });
  add("server", [] { connect(-1, nullptr, 0); return 1.0; });
  benchmark::Initialize(&argc, argv);
  benchmark::RunSpecifiedBenchmarks();
}`;

class Reader extends Project {
  constructor() {
    super();
    fs.mkdirSync(this.env.XDG_CACHE_HOME);
    this.env.OUTSIDE = `${this.env.XDG_CACHE_HOME}/outside`;
    this.write("bench.cpp", source);
    this.setCosts(100);
    this.shell(`c++ -std=c++17 -O1 bench.cpp -lbenchmark -ldl -Wl,-rpath,$PWD/build -o build/bench
      cc -shared -xc /dev/null -Wl,--no-as-needed -xnone $PWD/build/inner.so -o build/outer.so`);
    this.quick();
  }

  setCosts(cost) {
    this.env.COST = cost;
    fs.writeFileSync(this.env.OUTSIDE, String(cost));
    this.write("data", "x".repeat(cost));
    this.shell(`mkdir -p build; for name in module searched inner; do
        echo "double cost() { return $COST; } char $name;" | cc -xc - -shared -o build/$name.so; done
      echo "int main() { return $COST; }" | cc -xc - -o build/helper`);
  }

  quick() {
    return this.ask("run", "--quick", "--no-build");
  }

  /** The change in percent and the evidence of each row of a command that fails its gate. */
  changes(...words) {
    const { stdout } = this.run(["benched", ...words, "--fail-if=5%", "--format=json"], 1);
    return Object.fromEntries(
      JSON.parse(stdout).rows.map(({ id, ratio, evidence }) => [
        /::(\w+)/.exec(id)[1],
        `${Math.round(100 * ratio) - 100} ${evidence}`,
      ]),
    );
  }
}

test("a kept input is paired, and any other that changed is repeated", () => {
  const project = new Reader();
  project.setCosts(130);
  const { measurements } = project.quick();
  const { server, ...changes } = project.changes("compare");
  assert.deepEqual(changes, {
    module: "30 alone",
    searched: "30 alone",
    helper: "30 alone",
    size: "30 alone",
    indirect: "30 repeats",
    outside: "30 repeats",
    variable: "30 repeats",
  });
  assert.notEqual(server, "0 noise");
  assert.ok("build/module.so" in measurements[0].inputs);
  assert.ok("(unknown)" in measurements.at(-1).inputs);
});

test("a row that the scatter of earlier runs would leave undecided is measured again", () => {
  const project = new Reader();
  for (const cost of [106, 95, 105, 94, 100, 100.3]) {
    project.env.COST = cost;
    project.quick();
  }
  const { rows } = project.ask("compare", "--fail-if=5%", "--benchmark=*variable*");
  assert.deepEqual([rows[0].verdict, rows[0].evidence], ["unchanged", "repeats"]);
});

test("a pin keeps its modules, helper programs and data", () => {
  const project = new Reader();
  project.benched("pin");
  fs.rmSync(`${project.env.XDG_CACHE_HOME}/benched/kept`, { recursive: true });
  project.setCosts(130);
  assert.match(project.complaint(2, "ab", "--no-count"), /inner.so has changed/);
  const changes = project.changes("ab", "--no-count", "--exclude=indirect");
  for (const name of ["module", "searched", "helper", "size"])
    assert.equal(changes[name], "30 alone", name);
});

test("a pin refuses data that has changed and was too large to keep", () => {
  const project = new Reader();
  project.write("benched.toml", 'keep_builds = "1MB"');
  project.write("data", "x".repeat(2e6));
  project.quick();
  project.benched("pin");
  project.benched("ab", "--no-count", "--benchmark=*size*");
  project.write("data", "x".repeat(3e6));
  assert.match(project.complaint(2, "ab", "--no-count", "--benchmark=*size*"), /data has changed/);
});

test("one relative name is a file of its own in each folder", () => {
  const project = new Project();
  for (const folder of ["one", "two"]) project.write(`${folder}/data`, folder);
  project.write(
    "b.cpp",
    `#include <benchmark/benchmark.h>
    #include <unistd.h>
    #include <fstream>
    void a(benchmark::State& state) {
      for (const char* folder : {"one", "../two"}) chdir(folder), std::ifstream("data");
      for (auto _ : state) {}
    }
    BENCHMARK(a)->Iterations(1);`,
  );
  project.shell("mkdir build; c++ b.cpp -lbenchmark_main -lbenchmark -o build/b");
  const [{ inputs }] = project.ask("run", "--quick").measurements;
  assert.ok("one/data" in inputs && "two/data" in inputs);
});

test("a file counts whichever call of the C library reads it", () => {
  const project = new Project();
  for (const name of ["reopened", "direct", "listed/file"]) project.write(name, "1");
  project.write(
    "b.cpp",
    `#include <benchmark/benchmark.h>
    #include <dirent.h>
    #include <fcntl.h>
    #include <sys/syscall.h>
    #include <unistd.h>
    dirent** names;
    void a(benchmark::State& state, bool (*read)()) {
      if (!read()) state.SkipWithError("the call failed");
      for (auto _ : state) {}
    }
    #define ADD(name, call) BENCHMARK_CAPTURE(a, name, []() -> bool { return call; })->Iterations(1)
    ADD(reopened, freopen("reopened", "r", stdin));
    ADD(direct, syscall(SYS_openat, AT_FDCWD, "direct", O_RDONLY) >= 0);
    ADD(listed, scandir("listed", &names, nullptr, nullptr) == 3);
    ADD(ring, syscall(SYS_io_uring_setup, 0, nullptr) < 0);`,
  );
  project.shell("mkdir build; c++ b.cpp -lbenchmark_main -lbenchmark -o build/b");
  const names = ["reopened", "direct", "listed", "(unknown)"];
  assert.deepEqual(
    project
      .ask("run", "--quick")
      .measurements.map(({ inputs }) => names.filter((name) => name in inputs)),
    names.map((name) => [name]),
  );
});

test("a helper program that cannot be watched makes the inputs unknown", () => {
  const project = new Project();
  project.write(
    "b.cpp",
    `#include <benchmark/benchmark.h>
    #include <sys/wait.h>
    #include <unistd.h>
    char* nothing[] = {nullptr};
    void a(benchmark::State& state, void (*start)()) {
      int status;
      if (fork() == 0) start(), _exit(0);
      wait(&status);
      if (WEXITSTATUS(status) != 3) state.SkipWithError("the helper lacks its arguments");
      for (auto _ : state) {}
    }
    #define ADD(name, call) BENCHMARK_CAPTURE(a, name, [] { call; })->Iterations(1)
    ADD(watched, execl("./dynamic", "helper", "a", "b", nullptr));
    ADD(searched, execlp("sh", "sh", "-c", "./dynamic a b", nullptr));
    ADD(static, execl("./static", "helper", "a", "b", nullptr));
    ADD(behind_a_shell, execlp("sh", "sh", "-c", "./static a b", nullptr));
    ADD(no_variables, execle("./dynamic", "helper", "a", "b", nullptr, nothing));`,
  );
  project.shell(`mkdir build; c++ b.cpp -lbenchmark_main -lbenchmark -o build/b
    echo "int main(int count, char** words) { return count; }" >helper.c
    cc helper.c -o dynamic; cc -static helper.c -o static`);
  const { measurements } = project.ask("run", "--quick");
  assert.deepEqual(
    measurements.map(({ inputs }) => "(unknown)" in inputs),
    [false, false, true, true, true],
  );
  assert.ok("dynamic" in measurements[0].inputs);
});
