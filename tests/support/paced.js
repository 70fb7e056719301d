// Two copies of a program whose benchmarks leave their iterations to the library.
import fs from "node:fs";
import { needsFixture, Project } from "./project.js";

export class Paced extends Project {
  /** Head's times are `factor` times base's. */
  constructor(factor, fixture = "paced") {
    super();
    for (const side of ["old", "new"]) fs.cpSync(needsFixture(fixture), this.path(`${side}/bench`));
    this.write("new/bench.factor", String(factor));
  }

  /** The result of `ab` on the benchmarks that start with `name`. It must exit with `expected`. */
  ab(expected, name, ...flags) {
    const words = ["ab", "old", "new", `--benchmark=*::${name}*`, "--no-count", "--format=json"];
    const { stdout, stderr } = this.run(["benched", ...words, ...flags], expected);
    return { ...JSON.parse(stdout), stderr };
  }

  /** What the logged benchmarks ran, in order. */
  get passes() {
    return this.read("passes")
      .trim()
      .split("\n")
      .map((line) => line.split(" ").map(Number))
      .map(([factor, process, iterations, cpus]) => ({ factor, process, iterations, cpus }));
  }
}
