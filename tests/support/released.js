// The stores that releases wrote, which every later version must open whole.
import assert from "node:assert/strict";
import fs from "node:fs";
import { gunzipSync } from "node:zlib";
import { Project, sourceDir } from "./project.js";

export class Released extends Project {
  constructor(version) {
    super();
    const sample = `${sourceDir}/tests/samples/store-${version}`;
    fs.cpSync(sample, this.folder, { recursive: true });
    this.shell("chmod -R u+w .");
    this.write("benched.toml", 'results_dir = "results"\n');
    /** Read without benched, the archived ones too. */
    this.documents = fs
      .readdirSync(`${sample}/results`)
      .filter((name) => !name.endsWith(".index"))
      .flatMap((name) => {
        const bytes = fs.readFileSync(`${sample}/results/${name}`);
        const text = String(name.endsWith(".gz") ? gunzipSync(bytes) : bytes);
        return text.split(/^(?=\{"schema_version")/m).map((document) => JSON.parse(document));
      });
  }
}

export function assertNear(actual, expected) {
  assert.ok(Math.abs(actual / expected - 1) < 1e-6, `${actual} is not ${expected}`);
}
