// A project with a shared library, whose benchmarks report times that a test controls.
import fs from "node:fs";
import { Project } from "./project.js";

let compiled;

export class Edited extends Project {
  /** `link` has further options for the executable. */
  constructor(link = "") {
    super();
    this.env.MACHINE = `${this.env.XDG_CACHE_HOME}/machine`;
    fs.mkdirSync(this.env.XDG_CACHE_HOME);
    this.write(".gitignore", "/build/\n");
    this.write("data", "1");
    this.write(
      "bench.cpp",
      `#include <benchmark/benchmark.h>
      #include <dlfcn.h>
      #include <fcntl.h>
      #include <unistd.h>
      #include <fstream>
      #include <sstream>
      extern "C" double cost();
      extern "C" const char* label();
      // The next of the machine's factors. The last one stays, with a jitter of 0.1% that repeats.
      // A machine is no input, so it is opened past the library that benched preloads.
      double slowness() {
        const std::string machine = getenv("MACHINE");
        std::ofstream log(machine + ".log", std::ios::app);
        const long visits = log.put('.').tellp();
        char text[999]{};
        const auto unwatched_open = (decltype(&open))dlsym(dlopen("libc.so.6", RTLD_NOW), "open");
        const int file = unwatched_open(machine.c_str(), O_RDONLY);
        read(file, text, sizeof text - 1);
        close(file);
        std::istringstream factors(text);
        double factor = 1;
        for (long i = 0; i < visits && factors >> factor;) ++i;
        return factor * (1 + 0.0002 * (visits * 7 % 11 - 5));
      }
      void parse(benchmark::State& state) {
        double data = 1;
        std::ifstream("data") >> data;
        for (auto _ : state) state.SetIterationTime(cost() * data * slowness());
        state.SetItemsProcessed(1);
        state.SetLabel(label());
      }
      void steady(benchmark::State& state) {
        for (auto _ : state) state.SetIterationTime(1e-6);
      }
      BENCHMARK(parse)->UseManualTime()->Iterations(1);
      BENCHMARK(steady)->UseManualTime()->Iterations(1);\n`,
    );
    this.shell("mkdir build");
    if (compiled) fs.writeFileSync(this.path("build/bench.o"), compiled);
    else this.shell("c++ -c bench.cpp -o build/bench.o");
    compiled = fs.readFileSync(this.path("build/bench.o"));
    this.edit(100);
    this.shell(
      `c++ build/bench.o -o build/bench -Lbuild -lcost -Wl,-rpath,$PWD/build ${link} -lbenchmark_main -lbenchmark`,
    );
    this.setMachine(1);
  }

  /** Only edits the library's source. */
  writeCost(nanoseconds, label = "", more = "") {
    this.write(
      "cost.c",
      `double cost(void) { return ${nanoseconds} * 1e-9; }
      const char* label(void) { return "${label}"; }\n${more}\n`,
    );
  }

  edit(...source) {
    this.writeCost(...source);
    this.shell(Edited.build);
  }

  static build = "cc -shared -fPIC -Wl,-soname,libcost.so cost.c -o build/libcost.so";

  /** By how much the machine slows the next samples of `parse`. */
  setMachine(...factors) {
    fs.writeFileSync(this.env.MACHINE, factors.join(" "));
    fs.writeFileSync(`${this.env.MACHINE}.log`, "");
  }

  /** How often `parse` has run since then. */
  get visits() {
    return fs.statSync(`${this.env.MACHINE}.log`).size;
  }

  quick(...flags) {
    return this.benched("run", "--quick", ...flags);
  }

  /** The JSON of a command that must exit with `expected`, with the row of `parse` apart. */
  judged(expected, ...words) {
    const json = JSON.parse(this.run(["benched", ...words, "--format=json"], expected).stdout);
    return { ...json, row: json.rows.find(({ id }) => id.includes("parse")) };
  }

  gate(expected, ...flags) {
    return this.judged(expected, "compare", "--fail-if=10%", ...flags);
  }
}
