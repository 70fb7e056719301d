import { html, nothing, type TemplateResult } from "lit";
import { styleMap } from "lit/directives/style-map.js";
import { dropdown } from "../controls";
import { runsNamed } from "../data/report";
import { codeOf, joinKnown, metricTitle, minuteOf, percent, placeOf, quantity } from "../format";
import { distinct, groups } from "../lists";
import type { Scene } from "../scene";
import { chip, notice, searchField, table } from "../widgets";
import { type Row, rowsOf } from "./comparison-rows";
import { type Pairing, pairings } from "./pairing";
import { commitLink, paged, runTraits, standsOut, trendLink } from "./pieces";

function pickedRuns(scene: Scene, side: "base" | "head"): number[] {
  const text = scene.settings[side] ?? "";
  const runs = runsNamed(scene.report, text);
  if (text && !runs.length)
    scene.remarks.push(`This report has no run, commit or version ${text}.`);
  return runs;
}

function runPickers(scene: Scene): TemplateResult {
  const { host, settings } = scene;
  const words = (settings["run-search"] ?? "").toLowerCase().split(/\s+/);
  const all = scene.report.runs
    .map((run) => {
      const where = scene.labelOf(run.contexts?.[0] ?? 0);
      const text = joinKnown([
        minuteOf(run),
        codeOf(run),
        where,
        run.quick && "quick",
        run.commit_subject,
      ]);
      const known = joinKnown([text, run.id, run.revision, run.branch]).toLowerCase();
      const isSelected = run.contexts?.some((one) => scene.contexts.has(one)) ?? true;
      return {
        value: run.id,
        text,
        isOffered: isSelected && words.every((word) => known.includes(word)),
      };
    })
    .reverse();
  const picker = (side: "base" | "head", title: string, usual: string): unknown =>
    dropdown(scene, side, title, [
      { value: "", text: usual },
      ...all.filter(({ value, isOffered }) => isOffered || value === settings[side]),
    ]);
  const search = searchField("run-search", "Find a run", settings["run-search"] ?? "", (text) =>
    host.change({ "run-search": text }),
  );
  const isStrict = Boolean(settings.significant);
  const strictness = chip("Only beyond the noise", isStrict, () =>
    host.change({ significant: isStrict ? "" : "true" }),
  );
  return html`<div class="controls">
    ${host.hides("base") && host.hides("head") ? nothing : search}
    ${picker("base", "Base", "Previous")} ${picker("head", "Head", "Latest")}
    ${host.hides("significant") ? nothing : strictness}
  </div>`;
}

function commandFor(scene: Scene, base: number, head: number, isForeign: boolean): string {
  const metric = `${scene.metric.measure}.${scene.metric.statistic}`;
  const word = /^[\w.]+$/.test(metric) ? metric : `'${metric.replaceAll("'", "'\\''")}'`;
  return joinKnown(
    [
      "benched compare",
      ...[base, head].map((run) => scene.run(run).id.replace(/\W/g, "").slice(0, 8)),
      metric !== "time.median" && `--metric ${word}`,
      Boolean(scene.settings.significant) && "--significant",
      isForeign && "--allow-mismatch",
    ],
    " ",
  );
}

function noteOn({ verdict, interval: [low, high] = [1, 1], evidence }: Row): string {
  if (evidence === "recheck") return "measured again";
  if (evidence === "same") return "the same code and inputs";
  return standsOut(verdict) && low <= 0 && high >= 0 ? "within noise" : "";
}

/** In the words of `benched compare`. */
function verdictOf({ verdict, change }: Row): string {
  if (verdict !== "inconclusive") return verdict;
  return change === undefined ? "not compared" : "no clear change";
}

/** The change and its interval, around a line at no change. */
function whisker({ change = 0, interval, verdict }: Row, reach: number): TemplateResult {
  const place = (value: number): string => `${50 + 50 * Math.max(-1, Math.min(1, value / reach))}%`;
  const [low, high] = interval ?? [change, change];
  const style = { "--low": place(low), "--high": place(high), "--at": place(change) };
  return html`<span class="whisker ${verdict}" style=${styleMap(style)}></span>`;
}

function line(scene: Scene, row: Row, reach: number): TemplateResult {
  const value = (side?: number): string => (side === undefined ? "" : quantity(side, row.unit));
  return html`<tr>
    <th scope="row">${trendLink(scene, row.benchmark)}</th>
    <td class="number">${row.change === undefined ? "" : percent(row.change)}</td>
    <td>
      <span class=${standsOut(row.verdict) ? `badge ${row.verdict}` : "muted"}
        >${verdictOf(row)}</span
      >
    </td>
    <td class="number">${value(row.base)}</td>
    <td class="number">${value(row.head)}</td>
    <td class="number muted interval">${row.interval?.map(percent).join("\u00a0to ")}</td>
    <td class="muted note">${noteOn(row)}</td>
    <td class="wide">${row.change === undefined ? nothing : whisker(row, reach)}</td>
  </tr>`;
}

function side(scene: Scene, title: string, index: number, where?: string): TemplateResult {
  const run = scene.run(index);
  return html`<dt>${title}</dt>
    <dd>
      ${commitLink(scene, run)} ${run.commit_subject}
      <span class="muted">${joinKnown([minuteOf(run), runTraits(run), where])}</span>
    </dd>`;
}

function section(scene: Scene, pairing: Pairing, rows: Row[], pageSize: number): TemplateResult {
  const { context, baseContext, base, head } = pairing;
  const remarks = pairing.remarks.map((text) => html`<p class="remark">${text}</p>`);
  const { label, description } = scene.context(context);
  const title = html`<h2>${label || "Base against head"}</h2>
    ${description ? html`<p class="muted">${description}</p>` : nothing}`;
  if (base === undefined) {
    return html`<section class="panel">
      ${title} ${remarks}
      <p role="status">There is no earlier run to compare ${placeOf(scene.run(head))} with.</p>
    </section>`;
  }
  const size = Math.max(
    pageSize,
    Math.min(100, rows.filter((row) => standsOut(row.verdict)).length),
  );
  const [shown, more] = paged(scene, `context ${context}`, rows, size);
  const ends = shown.flatMap((row) => [row.change ?? 0, ...(row.interval ?? [])].map(Math.abs));
  const reach = 1.05 * Math.min(1, Math.max(0.05, ...ends));
  const isForeign = rows.some((row) => row.isForeign);
  return html`<section class="panel">
    <div class="heading">
      <div>${title}</div>
      <p>
        ${groups(rows, verdictOf).map(
          ([row, ...others]) =>
            html`<span class="badge ${row.verdict}">${others.length + 1} ${verdictOf(row)}</span> `,
        )}
      </p>
    </div>
    <dl>
      ${side(scene, "Base", base, baseContext !== context ? scene.context(baseContext).label : undefined)}
      ${side(scene, "Head", head)}
    </dl>
    ${remarks}
    ${
      isForeign
        ? html`<p class="remark">
            These runs differ in machine or toolchain, so a change need not come from the code.
          </p>`
        : nothing
    }
    ${table(
      `Comparison ${label}`,
      "comparison stacked",
      html`<th scope="col">Benchmark</th>
        <th scope="col" class="number">Change</th>
        <th scope="col">Verdict</th>
        <th scope="col" class="number">Base</th>
        <th scope="col" class="number">Head</th>
        <th scope="col" class="number">Interval</th>
        <td class="note"></td>
        <td class="wide"></td>`,
      shown.map((row) => line(scene, row, reach)),
    )}
    ${more}
    ${rows[0]?.unit === "×" ? nothing : html`<p class="muted command"><code>${commandFor(scene, base, head, isForeign)}</code></p>`}
  </section>`;
}

function method(scene: Scene, rows: Row[]): string {
  const sources = {
    history: "the earlier runs",
    samples: "the two runs' samples, which understate the noise",
    recheck: "what was measured again after the run",
    exact: "exact counts",
  };
  const used = distinct(
    rows.flatMap(({ evidence }) => (evidence && evidence !== "same" ? [sources[evidence]] : [])),
  );
  const intervals = used.length
    ? `The intervals have 99% confidence for the whole table. They come from ${used.join(", or else ")}.`
    : "There are too few runs and samples for intervals.";
  const rule = scene.settings.significant
    ? "A change counts from 2%, if its interval excludes none at all. There is no clear change where it allows both none and one of over 2%"
    : "A change counts from 2%. There is no clear change where the values agree, but are so noisy that they could hide 25%";
  return `Values are the ${metricTitle(scene.metric)}. ${rule}, or where the measure has no better direction. ${intervals}`;
}

export function comparisonView(scene: Scene): TemplateResult {
  const contexts = distinct(scene.rows().map((row) => row.context)).sort((a, b) => a - b);
  const found = pairings(scene, contexts, pickedRuns(scene, "base"), pickedRuns(scene, "head"))
    .map((pairing) => ({ pairing, rows: rowsOf(scene, pairing) }))
    .filter(({ rows }) => rows.length);
  const compared = found.flatMap(({ pairing, rows }) => (pairing.base === undefined ? [] : rows));
  return html`${scene.report.runs.length > 1 ? runPickers(scene) : nothing}
  ${found.map(({ pairing, rows }) => section(scene, pairing, rows, found.length > 1 ? 6 : 100))}
  ${found.length ? nothing : notice("That run has nothing in this selection. Choose another as head.")}
  ${compared.length ? html`<p class="muted">${method(scene, compared)}</p>` : nothing}`;
}
