// The totals and the phases, with a column for each run.
import { html, nothing, type TemplateResult } from "lit";
import { styleMap } from "lit/directives/style-map.js";
import { relativeChange } from "../data/judge";
import { joinKnown, percent, quantity } from "../format";
import { groups } from "../lists";
import { breakable, chip, scrolling } from "../widgets";
import { type Experiment, type ExperimentRun, ofPhase, type Total } from "./data";
import { statusBadge } from "./runs";

function section(
  title: string,
  note: string,
  runs: ExperimentRun[],
  rows: TemplateResult[],
): TemplateResult | typeof nothing {
  if (!rows.length) return nothing;
  const heading = (run: ExperimentRun): TemplateResult =>
    html`<th scope="col" class="number name">${run.name} ${statusBadge(run)}</th>`;
  const style = styleMap({ "--runs": runs.length });
  const table = html`<table class="by-run" style=${style} aria-label=${title}>
    <thead>
      <tr>
        <th scope="col">Name</th>
        ${runs.map(heading)}
      </tr>
    </thead>
    <tbody>
      ${rows}
    </tbody>
  </table>`;
  return html`<h2>${title}</h2>
    <p class="muted">${note}</p>
    ${scrolling(`${title} by run`, table)}`;
}

function row(heading: TemplateResult, cells: (TemplateResult | undefined)[]): TemplateResult {
  return html`<tr>
    <th scope="row" class="name">${heading}</th>
    ${cells.map((cell) => html`<td class="number">${cell ?? "n/a"}</td>`)}
  </tr>`;
}

/** A narrow column breaks only between the details. */
function entry(badge: string, tone: string, value: string, details: string[]): TemplateResult {
  return html`<div class="entry">
      <span>${value}</span> ${badge && html`<span class="badge ${tone}">${badge}</span>`}
    </div>
    <div class="where muted">${details.map((text) => html`<span>${text}</span> `)}</div>`;
}

function totalEntry({ value, low, high, unit }: Total, base: Total | undefined): TemplateResult {
  const change = base ? percent(relativeChange(base.value, value)) : "";
  const range = low < high ? [quantity(low, unit), `to ${quantity(high, unit)}`] : [];
  return entry(change, "", quantity(value, unit), range);
}

export function totalsTable(runs: ExperimentRun[]): TemplateResult | typeof nothing {
  const all = runs.flatMap(({ totals }) => totals);
  const rows = groups(all, ({ name, unit }) => `${name}\n${unit}`).map((alike) => {
    const [{ name, better }] = alike;
    const found = runs.map(({ totals }) => totals.find((one) => alike.includes(one)));
    return row(
      html`${breakable(name)}
        <small class="where muted">${better && `${better} is better`}</small>`,
      found.map((total, i) => total && totalEntry(total, i ? found[0] : undefined)),
    );
  });
  const note = "The median and range of the rounds, and the change against the first run.";
  return section("Totals", note, runs, rows);
}

export function phasesTable(
  { runs, phases }: Experiment,
  chosen: string,
  choose: (phase: string) => void,
): TemplateResult | typeof nothing {
  const rows = phases.map((phase) => {
    const times = runs.map((run) => ofPhase(run.phases, phase));
    const [first] = times;
    const cells = times.map((time, i) => {
      if (!time) return undefined;
      const change = i > 0 && first && percent(relativeChange(first.mean, time.mean));
      return entry(
        joinKnown([change, time.fastest && "fastest"], " "),
        time.fastest ? "improved" : "",
        quantity(time.mean, "s"),
        [
          `± ${quantity(time.deviation, "s")},`,
          `count ${time.count},`,
          `max ${quantity(time.max, "s")}`,
        ],
      );
    });
    const isChosen = phase === chosen;
    return row(
      chip(phase, isChosen, () => choose(isChosen ? "" : phase)),
      cells,
    );
  });
  const note =
    "The mean and deviation across workers, and the change against the first run. A run is marked fastest only beyond the noise, which takes three rounds. Choose a phase to shade it in the charts.";
  return section("Phases", note, runs, rows);
}
