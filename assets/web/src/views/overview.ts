import { html, nothing, type TemplateResult } from "lit";
import { relativeChange } from "../data/judge";
import { commitOf, type Standing } from "../data/report";
import { facets } from "../facets";
import { countOf, dayOf, metricTitle, quantity } from "../format";
import { distinct, groups, middleFirst } from "../lists";
import type { Scene } from "../scene";
import { benchmarkIndex, hasHistory } from "./benchmark-index";
import { acceptedChanges, unfixedRegressions } from "./findings";
import { changeBadge, commitLink, paged, sparkline, trendLink, whereSeen } from "./pieces";
import { rankings } from "./rankings";
import { variantTables } from "./variants";

type Change = [Standing, ...Standing[]];

function tile(count: number, noun: string, detail: unknown): TemplateResult {
  return html`<li>
    <strong>${count.toLocaleString("en")}</strong> ${noun}${count === 1 ? "" : "s"}
    <span class="muted">${detail}</span>
  </li>`;
}

function isSearched(rows: Standing[]): boolean {
  return rows.some((row) => !row.too_short);
}

function counts(scene: Scene, rows: Standing[], changes: Change[]): TemplateResult {
  const benchmarks = distinct(rows.map((row) => row.benchmark));
  const families = distinct(benchmarks.map((index) => scene.familyOf(index))).length;
  const contexts = distinct(rows.map((row) => row.context));
  const runs = scene.report.runs.filter(
    (run) => run.contexts?.some((one) => contexts.includes(one)) ?? true,
  );
  const days = runs.map(dayOf).filter(Boolean).sort();
  const [machines = [], toolchains = []] = facets.map((facet) =>
    distinct(contexts.map((index) => facet.valueIn(scene.context(index)))),
  );
  const moved = (verdict: string): number =>
    changes.filter(([one]) => one.verdict === verdict).length;
  const toolchain = toolchains.length > 1 ? countOf(toolchains.length, "toolchain") : "";
  const place =
    contexts.length > 1 ? toolchain : scene.context(contexts[0] ?? 0).label || "not recorded";
  const period = distinct([days[0], days.at(-1)]).map(
    (day, i) => html`${i ? " to " : ""}<time>${day}</time>`,
  );
  const measures = scene.report.measures.map(({ name }) => name);
  return html`<ul class="tiles">
    ${tile(benchmarks.length, "benchmark", `in ${families} ${families === 1 ? "family" : "families"}`)}
    ${tile(runs.length, "run", period)} ${tile(machines.length, "machine", place)}
    ${
      isSearched(rows) || changes.length
        ? tile(moved("regressed"), "recent regression", countOf(moved("improved"), "improvement"))
        : tile(measures.length, "measure", measures.slice(0, 4).join(", "))
    }
  </ul>`;
}

function changeCard(scene: Scene, [step, ...others]: Change): TemplateResult {
  const { before = NaN, value, unit = scene.overview().unit } = step;
  const run = scene.run(step.run);
  const reason = scene
    .overview()
    .findings?.find((one) => one.benchmark === step.benchmark && one.run === step.run)?.reason;
  return html`<li>
    <div class="headline">
      ${trendLink(scene, step.benchmark)}
      ${changeBadge(relativeChange(before, value), step.verdict)}
    </div>
    <div class="headline">
      <span>
        ${quantity(before, unit)} → ${quantity(value, unit)}
        ${whereSeen(scene, step.context, others.length)}
      </span>
      ${sparkline(step.shape)}
    </div>
    <div class="cause">
      ${commitLink(scene, run)} <span class="muted">${run.commit_subject ?? dayOf(run)}</span>
    </div>
    ${step.provisional ? html`<div class="cause"><em>provisional: too new to be sure of</em></div>` : nothing}
    ${reason ? html`<div class="cause"><em>accepted: ${reason}</em></div>` : nothing}
  </li>`;
}

function recentChanges(scene: Scene, rows: Standing[], changes: Change[]): TemplateResult {
  if (!changes.length && !isSearched(rows)) {
    return html`<h2>Biggest recent changes</h2>
      <p class="muted">
        The history is too short to tell: that takes 6 commits on one machine. The Comparison shows
        the last two runs.
      </p>`;
  }
  const [shown, more] = paged(scene, "changes", changes, 6);
  return html`<h2>Biggest recent changes</h2>
    <p class="muted">
      ${changes.length ? "Changes" : "There is no change"} in ${metricTitle(scene.overview())} from
      the last 20 runs that still ${changes.length ? "stand" : "stands"}, as "benched changes" finds
      them.
    </p>
    ${
      changes.length
        ? html`<ol class="cards">
            ${shown.map((change) => changeCard(scene, middleFirst(change)))}
          </ol>`
        : nothing
    }
    ${more}`;
}

export function overviewView(scene: Scene): TemplateResult {
  const rows = scene.rows();
  // One change usually shows on several machines.
  const changes = groups(
    scene.overview().changes.filter((step) => scene.includes(step)),
    (step) => `${step.benchmark} ${step.verdict} ${commitOf(scene.run(step.run))}`,
  );
  return html`${counts(scene, rows, changes)}
  ${hasHistory(rows) ? recentChanges(scene, rows, changes) : nothing} ${unfixedRegressions(scene)}
  ${acceptedChanges(scene)} ${variantTables(scene, rows)} ${rankings(scene, rows)}
  ${benchmarkIndex(scene, rows)}`;
}
