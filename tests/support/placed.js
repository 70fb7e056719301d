// A project whose benchmark reports a time that depends on where the linker put one function.
import { Project } from "./project.js";

const flags = "-O2 -falign-functions=16 -fcf-protection=none";
const libraries = "-lbenchmark_main -lbenchmark -pthread";

export class Placed extends Project {
  constructor() {
    super();
    this.write(".gitignore", "/build*/\n/bench\n*.o\n");
    this.write(
      "bench.cpp",
      `#include <benchmark/benchmark.h>
      double cost();
      void placed(benchmark::State& state) {
        for (auto _ : state) state.SetIterationTime(cost());
      }
      BENCHMARK(placed)->UseManualTime()->Iterations(1);\n`,
    );
    this.edit();
  }

  /** Each 16 bytes further into a cache line take a fifth longer. */
  edit({ unused = 0, work = 100 } = {}) {
    this.write(
      "cost.cpp",
      `asm(".text\\n.skip ${16 + unused}");
      [[gnu::noinline]] static double hot() { return ${work}e-9; }
      double cost() {
        double (*volatile function)() = hot;
        return function() * __builtin_pow(1.2, reinterpret_cast<unsigned long>(function) % 64 / 16);
      }\n`,
    );
  }

  useCMake({ library = "OBJECT", options = "", generator = "Ninja" } = {}) {
    this.write(
      "CMakeLists.txt",
      `cmake_minimum_required(VERSION 3.20)
      project(placed CXX)
      find_package(benchmark REQUIRED)
      add_library(cost ${library} cost.cpp)
      add_executable(bench bench.cpp)
      target_link_libraries(bench cost benchmark::benchmark_main)\n`,
    );
    return (folder) =>
      `CXXFLAGS='${flags} ${options}' cmake -B ${folder} -G '${generator}' && cmake --build ${folder}`;
  }

  useMeson() {
    this.write(
      "meson.build",
      `project('placed', 'cpp')
      executable('bench', 'bench.cpp', 'cost.cpp', link_args: '${libraries}'.split())\n`,
    );
    return (folder) =>
      `CXXFLAGS='${flags}' meson setup ${folder} --buildtype=plain && ninja -C ${folder}`;
  }

  useMake() {
    this.write(
      "Makefile",
      `CXXFLAGS = ${flags}\nbench: bench.o cost.o\n\t+touch linked\n\t@echo LD; $(CXX) $^ \\\n` +
        `\t  -o $@ -Wl,-O1,-Map=bench.map \`echo ${libraries}\`\n`,
    );
    return (folder) => `mkdir -p ${folder} && cp Makefile *.cpp ${folder} && make -C ${folder}`;
  }

  useScript() {
    this.write("make.sh", `c++ ${flags} bench.cpp cost.cpp -o bench ${libraries}\n`);
    this.write("benched.toml", 'build.command = "sh make.sh"\nbenchmark_paths = ["bench"]\n');
  }

  /** Builds the code as it is in build-old, and after an edit in build-new. */
  buildBoth(build, change) {
    this.shell(build("build-old"));
    this.edit(change);
    this.shell(build("build-new"));
    return ["build-old", "build-new"];
  }

  /** The one row of `ab`, which must exit with `expected`. */
  row(expected, ...words) {
    const command = ["benched", "ab", ...words, "--fail-if=2%", "--format=json", "--no-count"];
    return JSON.parse(this.run(command, expected).stdout).rows[0];
  }
}
