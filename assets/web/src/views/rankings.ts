// Which of several ways to do one job is best on each machine.
import { html, nothing, type TemplateResult } from "lit";
import { type Benchmark, type Better, commitOf, leavesOut, type Standing } from "../data/report";
import { metricTitle } from "../format";
import { distinct, groups, sum } from "../lists";
import type { Scene } from "../scene";
import { breakable, table } from "../widgets";
import { rowsOfMetric } from "./benchmark-index";
import { paged } from "./pieces";
import { areRivalFamilies, numberIn } from "./sweeps";

/** Methods that are closer than this share a place. */
const tie = 1.02;

interface Entry {
  row: Standing;
  method: string;
  /** What the method is given. */
  task: string;
}

interface Contest {
  title: string;
  entries: Entry[];
}

function parametersOf(benchmark: Benchmark, areNumbers: boolean): string {
  return Object.entries(benchmark.parameters)
    .filter(([name]) => Boolean(numberIn(benchmark, name)) === areNumbers)
    .map(([name, value]) => (areNumbers ? `${name}:` : "") + String(value))
    .join("/");
}

/** The members of a family that differ in a word, and plain families over the same values. */
function contestsAmong(scene: Scene, rows: Standing[]): Contest[] {
  const familyOf = ({ row }: Entry): string => scene.familyOf(row.benchmark);
  const all = rows.map((row) => {
    const benchmark = scene.benchmark(row.benchmark);
    return { row, method: parametersOf(benchmark, false), task: parametersOf(benchmark, true) };
  });
  const families = groups(all, familyOf);
  const mixed = families.filter((family) =>
    family.some(({ method }) => method !== family[0].method),
  );
  const plain = families.filter((family) => family[0].task && !mixed.includes(family));
  const tasksOf = (family: [Entry, ...Entry[]]): string =>
    String([
      scene.benchmark(family[0].row.benchmark).group,
      distinct(family.map(({ task }) => task)).sort(),
    ]);
  return [
    ...mixed.map((entries) => ({ title: familyOf(entries[0]), entries })),
    ...groups(plain, tasksOf)
      .filter((rivals) => areRivalFamilies(rivals.length))
      .map((rivals) => ({
        title: `${rivals.length} families`,
        entries: rivals.flat().map((entry) => ({ ...entry, method: familyOf(entry) })),
      })),
  ];
}

/** Those of the newest commit, and those that its run was not asked to measure. */
function currentAmong(scene: Scene, entries: Entry[]): Entry[] {
  const newest = Math.max(...entries.map(({ row }) => row.run));
  const isCurrent = ({ run, benchmark }: Standing): boolean =>
    commitOf(scene.run(run)) === commitOf(scene.run(newest)) ||
    leavesOut(scene.report, newest, scene.benchmark(benchmark));
  const current = entries.filter(({ row }) => isCurrent(row));
  return (distinct(current.map(({ method }) => method)).length > 1 ? current : entries).filter(
    ({ row }) => row.value > 0,
  );
}

/** Each method's factor to the best, over the tasks that all of them did. */
function rank(current: Entry[], better: Better): [string, number][] {
  const count = distinct(current.map(({ method }) => method)).length;
  const shared = groups(current, ({ task }) => task).filter((done) => done.length === count);
  const sign = better === "higher" ? -1 : 1;
  const scores = groups(shared.flat(), ({ method }) => method)
    .map((own): [string, number] => [
      own[0].method,
      (sign * sum(own.map(({ row }) => Math.log(row.value)))) / own.length,
    ])
    .sort(([, a], [, b]) => a - b);
  return scores.map(([method, score]) => [method, Math.exp(score - (scores[0]?.[1] ?? 0))]);
}

function places(ranking: [string, number][]): TemplateResult[] {
  return ranking.map(([method, factor]) => {
    const place = 1 + ranking.filter(([, other]) => other * tie < factor).length;
    return html`<li>
      <strong>${place}.</strong> <span class="name">${breakable(method || "plain")}</span>
      <span class="muted">${factor.toFixed(2)}×</span>
    </li>`;
  });
}

function line(scene: Scene, entries: [Entry, ...Entry[]], better: Better): TemplateResult {
  const current = currentAmong(scene, entries);
  const ranking = rank(current, better);
  const commits = distinct(current.map(({ row }) => commitOf(scene.run(row.run))));
  return html`<tr>
    <th scope="row">${scene.context(entries[0].row.context).label}</th>
    <td class="prose">
      ${
        ranking.length > 1
          ? html`<ul class="places">
              ${places(ranking)}
            </ul>`
          : "No size has values of all methods."
      }
      ${ranking.length > 1 && commits.length > 1 ? html`<em>not all measured at the same commit</em>` : nothing}
    </td>
  </tr>`;
}

export function rankings(scene: Scene, rows: Standing[]): TemplateResult | typeof nothing {
  const contests = contestsAmong(scene, rowsOfMetric(scene, rows));
  if (!contests.length) return nothing;
  const better = scene.metric.statistic === "ops" ? "higher" : scene.overview().better;
  if (!better) {
    return html`<h2>Rankings</h2>
      <p class="muted">
        There are none for ${scene.metric.measure}, since the config does not say which way is
        better.
      </p>`;
  }
  const tables = contests.map(({ title, entries }) =>
    table(
      `Ranking of ${title}`,
      "stacked ranking",
      html`<th scope="col" colspan="2" class="name">${breakable(title)}</th>`,
      groups(entries, ({ row }) => row.context).map((own) => line(scene, own, better)),
    ),
  );
  const [shown, more] = paged(scene, "rankings", tables, 2);
  return html`<h2>Rankings</h2>
    <p class="muted">
      Best first, with the factor to the best: the geometric mean of the latest
      ${metricTitle(scene.metric)} over the sizes that all have.
    </p>
    ${shown} ${more}`;
}
