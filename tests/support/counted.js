// Scratch folders with copies of the benchmark program whose counts are known.
import fs from "node:fs";
import path from "node:path";
import { buildDir, findProgram, needs, needsFixture, Project } from "./project.js";

needs("valgrind");

export class Counted extends Project {
  constructor() {
    super();
    this.env.PATH += path.delimiter + path.dirname(findProgram("valgrind"));
  }

  /** Its benchmark `steps` takes that many, of three instructions or so each. */
  program(file, steps = 1000, fixture = "counted") {
    this.write(`${file}.steps`, `${steps}`);
    fs.copyFileSync(needsFixture(fixture), this.path(file));
    return `./${file}`;
  }

  /** Each benchmark of a counted run, by name. */
  count(...words) {
    const run = this.ask(
      "run",
      "--count",
      "--quick",
      "--min-time=0.001",
      "--exclude=*skipped",
      ...words,
    );
    return Object.fromEntries(run.measurements.map((one) => [one.name, one]));
  }

  /** Leaves only benched, the shell and these programs on the PATH. */
  keepOnly(...programs) {
    fs.mkdirSync(this.path("bin"));
    for (const name of programs) fs.symlinkSync(findProgram(name), this.path(`bin/${name}`));
    this.env.PATH = [buildDir, this.path("bin")].join(path.delimiter);
  }
}

export const valueOf = ({ measures }, measure = "instructions") => measures[measure].stats.median;
