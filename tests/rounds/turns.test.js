// What a round measures when the two sides take turns.
import assert from "node:assert/strict";
import os from "node:os";
import { test } from "node:test";
import { Paced } from "../support/paced.js";

const near = (one, other) => assert.ok(Math.abs(one / other - 1) < 1e-5, `${one} is not ${other}`);

for (const fixture of ["paced", "paced_1.9.5"]) {
  test(`${fixture}: the sides alternate on one CPU, with the same iterations`, () => {
    const project = new Paced(1.01, fixture);
    assert.equal(project.ab(0, "logged/", "--fail-if=5%").rows[0].pairs, 8);
    const { passes } = project;
    assert.ok(passes.length > 4 * new Set(passes.map((pass) => pass.process)).size);
    for (let i = 0; i < passes.length; i += 2) {
      assert.notEqual(passes[i].factor, passes[i + 1].factor);
      assert.equal(passes[i].iterations, passes[i + 1].iterations);
    }
    assert.equal(passes.at(-1).cpus, 1);
  });

  test(`${fixture}: threads run side by side, on a CPU each unless the loop starts them`, () => {
    const project = new Paced(1, fixture);
    project.ab(0, "side_by_side");
    assert.ok(project.passes.every(({ cpus }) => cpus >= Math.min(os.availableParallelism(), 2)));
    project.ab(0, "logged_threads");
    assert.equal(project.passes.at(-1).cpus, 1);
  });

  test(`${fixture}: times and counters are those of an ordinary run, whatever the settings`, () => {
    const project = new Paced(1.01, fixture);
    const { rows, head, stderr } = project.ab(0, "kind_", "-v");
    assert.equal(rows.length, 10);
    for (const row of rows) near(row.ratio, 1.01);
    assert.doesNotMatch(stderr, /so its sides run/);
    const ordinary = project.ask("run", "new", "--quick", "--benchmark=*::kind_*").measurements;
    for (const { id, measures } of project.ask("show", head).measurements) {
      const wanted = ordinary.find((one) => one.id === id).measures;
      for (const name of ["time", "items_per_second", "plain", "each", "gap"]) {
        if (name in wanted) near(measures[name].stats.median, wanted[name].stats.median);
      }
    }
  });
}

test("a first call is no sample", () => {
  near(new Paced(3).ab(0, "slow_first_call", "--fail-if=2%").rows[0].ratio, 1);
});

test("turns grow until they show what a long run shows", () => {
  const { ratio } = new Paced(2).ab(1, "slow_when_long", "--fail-if=5%").rows[0];
  assert.ok(ratio > 1.95 && ratio <= 2, String(ratio));
});

test("a sleep is time, unless the clock is paused", () => {
  const project = new Paced(1);
  assert.ok(project.ab(0, "sleeps", "--budget=1ms").rows[0].base >= 0.002);
  assert.ok(project.ab(0, "paused", "--budget=1ms").rows[0].base < 0.002);
});
