// The changes of the whole history, and what became of them.
import { html, nothing, type TemplateResult } from "lit";
import type { Dot, Flag } from "../chart/spec";
import { relativeChange } from "../data/judge";
import { commitOf, type Finding } from "../data/report";
import type { Track } from "../data/track";
import { joinKnown, metricTitle, percent, placeOf, quantity } from "../format";
import { groups, median, middleFirst } from "../lists";
import type { Scene } from "../scene";
import { table } from "../widgets";
import { changeBadge, commitLink, paged, runDetails, trendLink, whereSeen } from "./pieces";
import { rankOfRun } from "./run-axis";

const rowsPerPage = 6;

function sizeOf({ before, after }: Finding): string {
  return percent(relativeChange(before, after));
}

function outcomeOf({ status, verdict, reason }: Finding): string {
  const outcomes = {
    stands: "",
    partly_recovered: verdict === "regressed" ? "partly recovered" : "partly undone",
    recovered: verdict === "regressed" ? "recovered since" : "undone since",
    removed: "benchmark removed",
    provisional: "provisional",
  };
  return joinKnown([outcomes[status], reason !== undefined && `accepted: ${reason}`]);
}

function causeOf(scene: Scene, { kind, from_run, run }: Finding): TemplateResult {
  const last = scene.run(run);
  return kind === "drift"
    ? html`drift from ${commitLink(scene, scene.run(from_run))} to ${commitLink(scene, last)}`
    : html`${commitLink(scene, last)} <span class="muted">${last.commit_subject}</span>`;
}

/** The report has the findings of the measure's aggregate. Another statistic's line gives their sizes itself. */
function findingsOf(scene: Scene, { benchmark, context, trend }: Track): Finding[] {
  const { findings = [], statistic } = scene.overview();
  const own = findings.filter((one) => one.benchmark === benchmark && one.context === context);
  if (statistic === scene.metric.statistic) return own;
  const level = (from: number, to: number): number =>
    median(trend.filter(({ run }) => run >= from && run <= to).map(({ value }) => value));
  return own
    .map((finding) => {
      const start = Math.max(0, ...own.map(({ run }) => run).filter((run) => run < finding.run));
      const end = Math.min(
        ...own.filter(({ run }) => run > finding.run).map(({ from_run }) => from_run),
      );
      return { ...finding, before: level(start, finding.from_run), after: level(finding.run, end) };
    })
    .filter(({ before, after }) => Number.isFinite(before + after));
}

export function flagsOn(scene: Scene, track: Track, dots: Dot[]): Flag[] {
  // Several runs may share a dot, as those of a version do.
  const rankOf = rankOfRun(scene);
  const dotOf = (run: number): Dot | undefined =>
    dots.find((dot) => rankOf(dot.run) >= rankOf(run));
  return findingsOf(scene, track).flatMap((finding) => {
    const [from, to] = [dotOf(finding.from_run), dotOf(finding.run)];
    const isDrift = finding.kind === "drift";
    const size = sizeOf(finding) + (isDrift ? " drift" : "");
    const label = size + (finding.status === "provisional" ? "?" : "");
    const text = joinKnown([`${size} ${finding.verdict}`, outcomeOf(finding)]);
    if (!from || !to) return [];
    const cause =
      commitOf(scene.run(to.run)) === commitOf(scene.run(finding.run))
        ? undefined
        : html`${runDetails(scene, scene.run(finding.run))}
            <div class="muted">The value is that of ${placeOf(scene.run(to.run))}.</div>`;
    return [
      {
        from,
        to,
        isDrift,
        label,
        text,
        cause,
        size: Math.abs(relativeChange(finding.before, finding.after)),
      },
    ];
  });
}

/** What a chart's flags say, as text. `labels` name its lines. */
export function flagList(
  scene: Scene,
  tracks: Track[],
  labels: string[],
  isOpen: boolean,
): TemplateResult | typeof nothing {
  const found = tracks
    .flatMap((track, i) =>
      findingsOf(scene, track).map((finding) => ({ finding, label: labels[i] })),
    )
    .sort((a, b) => b.finding.run - a.finding.run);
  if (!found.length) return nothing;
  return html`<details ?open=${isOpen}>
    <summary>Changes (${found.length})</summary>
    <ul class="findings">
      ${found.map(
        ({ finding, label }) =>
          html`<li>
            ${changeBadge(relativeChange(finding.before, finding.after), finding.verdict)}
            ${tracks.length > 1 ? label : nothing} ${causeOf(scene, finding)}
            <em>${outcomeOf(finding)}</em>
          </li>`,
      )}
    </ul>
  </details>`;
}

function regressionRow(
  scene: Scene,
  [finding, ...others]: [Finding, ...Finding[]],
): TemplateResult {
  const { before, after, unit = scene.overview().unit } = finding;
  return html`<tr>
    <th scope="row">
      ${trendLink(scene, finding.benchmark)} ${whereSeen(scene, finding.context, others.length)}
    </th>
    <td class="number">${changeBadge(relativeChange(before, after), finding.verdict)}</td>
    <td class="number">${quantity(before, unit)} → ${quantity(after, unit)}</td>
    <td class="prose">${causeOf(scene, finding)} <em>${outcomeOf(finding)}</em></td>
  </tr>`;
}

export function unfixedRegressions(scene: Scene): TemplateResult | typeof nothing {
  const unfixed = (scene.overview().findings ?? []).filter(
    (one) =>
      one.verdict === "regressed" &&
      (one.status === "stands" || one.status === "partly_recovered") &&
      one.reason === undefined &&
      scene.includes(one),
  );
  if (!unfixed.length) return nothing;
  // One change usually shows on several machines.
  const all = groups(
    unfixed,
    ({ benchmark, kind, run, status }) =>
      `${benchmark} ${status} ${kind === "drift" ? "" : commitOf(scene.run(run))}`,
  );
  const [shown, more] = paged(scene, "unfixed", all, rowsPerPage);
  return html`<h2>Unfixed regressions</h2>
    <p class="muted">
      In ${metricTitle(scene.overview())} over the whole history: neither recovered nor accepted.
    </p>
    ${table(
      "Unfixed regressions",
      "stacked unfixed",
      html`<th scope="col">Benchmark</th>
        <th scope="col" class="number">Change</th>
        <th scope="col" class="number">Level</th>
        <th scope="col">Since</th>`,
      shown.map((group) => regressionRow(scene, middleFirst(group))),
    )}
    ${more}`;
}

export function acceptedChanges(scene: Scene): TemplateResult | typeof nothing {
  const all = scene.report.accepted ?? [];
  if (!all.length) return nothing;
  const [shown, more] = paged(scene, "accepted", all, rowsPerPage);
  return html`<h2>Accepted changes</h2>
    <ul class="findings">
      ${shown.map(
        ({ run, benchmarks, reason }) =>
          html`<li>
            ${commitLink(scene, scene.run(run))} ${reason}
            <span class="muted">${benchmarks.join(" ") || "all benchmarks"}</span>
          </li>`,
      )}
    </ul>
    ${more}`;
}
