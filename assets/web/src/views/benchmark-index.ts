import { html, nothing, type TemplateResult } from "lit";
import { Judge, relativeChange } from "../data/judge";
import type { Standing } from "../data/report";
import { latestOf } from "../data/track";
import { codeOf, dayOf, joinKnown, metricTitle, quantity } from "../format";
import { distinct, groups, naturally } from "../lists";
import type { Scene } from "../scene";
import { table } from "../widgets";
import { bar, changeBadge, paged, sparkline, trendLink } from "./pieces";

function shapeOf(values: number[]): string {
  const middle = (Math.min(...values) + Math.max(...values)) / 2;
  const span = Math.max(2 * (Math.max(...values) - middle), 0.1 * Math.abs(middle)) || 1;
  return values
    .map((value) => Math.round(35 * (0.5 + (value - middle) / span)).toString(36))
    .join("");
}

/** The report has rows for each measure's aggregate. Those of other statistics are worked out here. */
export function rowsOfMetric(scene: Scene, rows: Standing[]): Standing[] {
  const { metric } = scene;
  if (scene.overview().statistic === metric.statistic) return rows;
  const benchmarks = distinct(rows.map((row) => row.benchmark));
  const judge = new Judge(metric.statistic, true);
  const tracks = scene.source.tracks(benchmarks, metric, "recent");
  return tracks
    .filter((track) => scene.includes(track))
    .map((track) => {
      const { benchmark, context, unit, trend, better } = track;
      const [head, base] = [latestOf(track), trend.at(-2)];
      return {
        ...{ benchmark, context, unit, run: head.run, value: head.value, before: base?.value },
        verdict: base
          ? judge.judge(base, head, trend.slice(0, -1), better, scene.sizeOf(head.run)).verdict
          : "added",
        shape: shapeOf(trend.slice(-20).map(({ value }) => value)),
      };
    });
}

export function hasHistory(rows: Standing[]): boolean {
  return rows.some((row) => row.before !== undefined);
}

function changeOf({ before, value }: Standing): number {
  return before === undefined ? 0 : relativeChange(before, value);
}

/** `sort` is a column, with a minus in front for largest first. */
function sorted(scene: Scene, rows: Standing[]): Standing[] {
  const sort = scene.settings.sort ?? "";
  const orders: Partial<Record<string, (a: Standing, b: Standing) => number>> = {
    name: (a, b) => naturally(scene.nameOf(a.benchmark), scene.nameOf(b.benchmark)),
    value: (a, b) => a.value - b.value,
    change: (a, b) => changeOf(a) - changeOf(b),
  };
  const order = orders[sort.replace(/^-/, "")];
  return order ? rows.sort((a, b) => (sort.startsWith("-") ? order(b, a) : order(a, b))) : rows;
}

function sortingHeader(scene: Scene, column: string, title: string): TemplateResult {
  const { sort } = scene.settings;
  const state = { [column]: "ascending", [`-${column}`]: "descending" }[sort ?? ""] ?? "none";
  const isNextAscending = state === "none" ? column !== "change" : state === "descending";
  const choose = (): void => scene.host.change({ sort: isNextAscending ? column : `-${column}` });
  return html`<th scope="col" class=${column === "name" ? "" : "number"} aria-sort=${state}>
    ${scene.host.hides("sort") ? title : html`<button @click=${choose}>${title}</button>`}
  </th>`;
}

/** A row for each benchmark, from whichever selected context measured it last. */
export function benchmarkIndex(scene: Scene, selected: Standing[]): TemplateResult {
  const all = groups(rowsOfMetric(scene, selected), (row) => row.benchmark).map((group) =>
    group.reduce((newest, row) => (row.run > newest.run ? row : newest)),
  );
  const [shown, more] = paged(scene, "index", sorted(scene, all), 100);
  const hasTrend = hasHistory(all);
  const origin = (row: Standing): string =>
    joinKnown([scene.labelOf(row.context), dayOf(scene.run(row.run)), codeOf(scene.run(row.run))]);
  const origins = distinct(all.map(origin));
  const family = (row: Standing): string => scene.familyOf(row.benchmark);
  const largest = new Map(
    groups(all, family).map((rows) => [
      family(rows[0]),
      Math.max(...rows.map(({ value }) => Math.abs(value))),
    ]),
  );
  const usualUnit = scene.overview().unit;
  const line = (row: Standing): TemplateResult =>
    html`<tr>
      <th scope="row">
        ${trendLink(scene, row.benchmark)}
        ${origins.length > 1 ? html`<small class="muted origin">${origin(row)}</small>` : nothing}
      </th>
      <td class="number">${quantity(row.value, row.unit ?? usualUnit)}</td>
      ${
        hasTrend
          ? html`<td class="number">
              ${row.before === undefined ? "new" : changeBadge(changeOf(row), row.verdict)}
            </td>`
          : nothing
      }
      <td class=${hasTrend ? "trend" : "bars"}>
        ${hasTrend ? sparkline(row.shape) : bar(Math.abs(row.value) / (largest.get(family(row)) ?? 0))}
      </td>
      ${origins.length > 1 ? html`<td class="muted wide">${origin(row)}</td>` : nothing}
    </tr>`;
  return html`<h2>Benchmarks</h2>
    <p class="muted">
      ${joinKnown([
        `Latest ${metricTitle(scene.metric)}${hasTrend ? ", against the run before" : ""}`,
        origins.length === 1 && origins[0],
      ])}
    </p>
    ${table(
      "Benchmarks",
      "index stacked",
      html`${sortingHeader(scene, "name", "Benchmark")} ${sortingHeader(scene, "value", "Latest")}
        ${hasTrend ? sortingHeader(scene, "change", "Change") : nothing}
        <th scope="col" class=${hasTrend ? "trend" : "bars"}>
          ${hasTrend ? "Trend" : "Within its family"}
        </th>
        ${origins.length > 1 ? html`<th scope="col" class="wide">Measured</th>` : nothing}`,
      shown.map(line),
    )}
    ${more}`;
}
