import { html, nothing, type TemplateResult } from "lit";
import type { ChartSpec, Line, Range } from "../chart/spec";
import { dropdown } from "../controls";
import { type Complexity, complexityOf } from "../data/complexity";
import { item } from "../data/report";
import { joinKnown, quantity } from "../format";
import { distinct, groups } from "../lists";
import { Nothing, type Scene } from "../scene";
import { breakable, chartGrid, table } from "../widgets";
import { hiding, paged, runDetails } from "./pieces";
import { numericParameters, planCharts, type Sweeps, sweepsOf } from "./sweeps";
import { captionOf } from "./trend";

function fitTable(title: string, unit: string, fits: [string, Complexity][]): TemplateResult {
  return table(
    `Complexity of ${title}`,
    "values stacked",
    html`<th scope="col">Fit (dotted)</th>
      <th scope="col">Complexity</th>
      <th scope="col" class="number">Coefficient</th>
      <th scope="col" class="number">RMS error</th>`,
    fits.map(
      ([label, fit]) =>
        html`<tr>
          <th scope="row" class="name">${breakable(label)}</th>
          <td>
            ${fit.title} ${fit.isReported ? nothing : html`<span class="muted">estimated</span>`}
          </td>
          <td class="number">${quantity(fit.coefficient, unit)}</td>
          <td class="number">${fit.rms === undefined ? "" : `${(100 * fit.rms).toFixed(1)}%`}</td>
        </tr>`,
    ),
  );
}

/** A chart that has nothing in it stays whole. */
function chosenRange({ settings }: Scene, lines: Line[]): Range | undefined {
  const [from = NaN, to = NaN] = settings.range?.split("..").map(Number) ?? [];
  return lines.some(({ dots }) => dots.some(({ x }) => x >= from && x <= to))
    ? [from, to]
    : undefined;
}

function chart(scene: Scene, sweeps: Sweeps): TemplateResult {
  const [first] = sweeps;
  const tracks = sweeps.map((sweep) => sweep.tracks[0]);
  const hasFamilies = sweeps.some(({ family }) => family !== first.family);
  const hasVariants = sweeps.some(({ variant }) => variant !== first.variant);
  const hasContexts = tracks.some(({ context }) => context !== first.tracks[0].context);
  // Complexity is that of a cost, and says nothing of a rate.
  const isRate = first.tracks[0].better === "higher" || first.tracks[0].unit.endsWith("/s");
  const fits = sweeps.map(({ fit, dots }) =>
    isRate
      ? undefined
      : complexityOf(
          fit,
          dots.filter(({ x }) => x !== 0),
        ),
  );
  const lines = sweeps.map(({ family, variant, dots, tracks: [{ context }] }, i): Line => {
    const where = hasContexts && scene.context(context).label;
    return {
      label:
        joinKnown([hasFamilies && family, (hasVariants || !hasContexts) && variant, where]) ||
        family,
      key: joinKnown([joinKnown([family, variant], "/"), scene.labelOf(context)], " on "),
      pen: hasContexts && !hasVariants ? context : i,
      dots,
      curve: fits[i]?.curve,
    };
  });
  const spec: ChartSpec = {
    title: hasFamilies
      ? joinKnown([scene.benchmark(first.tracks[0].benchmark).group, `${sweeps.length} families`])
      : first.family,
    caption: captionOf(scene, tracks),
    unit: first.tracks[0].unit,
    axis: { kind: "number", name: first.axisName },
    scale: scene.choice("scale", ["linear", "log"]),
    lines,
    zoom: chosenRange(scene, lines),
    onZoom: (range) => scene.host.change({ range: range?.join("..") ?? "" }),
    ...hiding(scene),
    describe: ({ x, run }) =>
      html`<div>${first.parameter}: ${x}</div>
        ${runDetails(scene, scene.run(run))}`,
  };
  const fitted = fits.flatMap((fit, i) =>
    fit ? [[item(lines, i).label, fit] as [string, Complexity]] : [],
  );
  return html`<div class="panel">
    <benched-chart .spec=${spec} .palette=${scene.host.palette}></benched-chart>
    ${fitted.length ? fitTable(spec.title, spec.unit, fitted) : nothing}
  </div>`;
}

export function scalingView(scene: Scene): TemplateResult {
  const families = new Set(scene.rows().map((row) => scene.familyOf(row.benchmark)));
  // One benchmark alone does not scale, so it stands for its family.
  const members =
    scene.benchmarks.size > 1
      ? scene.benchmarks
      : [...scene.report.benchmarks.keys()].filter((index) => families.has(scene.familyOf(index)));
  const tracks = scene.source.tracks(members, scene.metric, "recent");
  const selected = tracks.filter(({ context }) => scene.contexts.has(context));
  const parameters: string[][] = [];
  const sweeps = groups(selected, (track) => scene.familyOf(track.benchmark)).flatMap((family) => {
    const own = numericParameters(family.map((track) => scene.benchmark(track.benchmark)));
    parameters.push(own);
    const parameter = own.find((name) => name === scene.settings.parameter) ?? own[0];
    return parameter === undefined ? [] : sweepsOf(scene, family, parameter);
  });
  if (!sweeps.length) {
    throw new Nothing(
      "No selected benchmark has a numeric parameter to scale with, as BM_sort/64 and BM_sort/512 would.",
    );
  }
  const [shown, more] = paged(scene, "charts", planCharts(sweeps), 8);
  const choices = distinct(parameters.filter((own) => own.length > 1).flat()).map((value) => ({
    value,
    text: value,
  }));
  return html`${
    choices.length
      ? html`<div class="controls">
          ${dropdown(scene, "parameter", "Parameter", [{ value: "", text: "The first" }, ...choices])}
        </div>`
      : nothing
  }
  ${chartGrid(shown.map((plan) => chart(scene, plan)))} ${more}`;
}
