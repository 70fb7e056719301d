import { html, nothing, type TemplateResult } from "lit";
import type { ChartSpec, Dot, Line } from "../chart/spec";
import { dropdown } from "../controls";
import { type Complexity, complexityOf } from "../data/complexity";
import { type Benchmark, item } from "../data/report";
import { latestOf, type Track } from "../data/track";
import { joinKnown, quantity } from "../format";
import { distinct, groups } from "../lists";
import { Nothing, type Scene } from "../scene";
import { chartGrid, table } from "../widgets";
import { paged, runDetails } from "./pieces";
import { captionOf } from "./trend";

const mostLines = 8;
const mostFamilies = 20;

/** One variant in one context, along a parameter. */
interface Sweep {
  family: string;
  parameter: string;
  /** The parameter as the axis names it. */
  axisName: string;
  variant: string;
  tracks: [Track, ...Track[]];
  dots: Dot[];
}
type Sweeps = [Sweep, ...Sweep[]];

/** A number, or text such as "d12" whose start is the same for the whole family. */
function numberIn(
  benchmark: Benchmark,
  parameter: string,
): { start: string; x: number } | undefined {
  const value = benchmark.parameters[parameter];
  // A fraction that ends in 0 is stored as text.
  if (typeof value === "number" || /^-?\d*\.\d+$/.test(String(value)))
    return { start: "", x: Number(value) };
  const [, start, digits] = /^([a-z_]+)(\d+)$/i.exec(String(value)) ?? [];
  return start && parameter !== "type" ? { start, x: Number(digits) } : undefined;
}

function numericParameters(members: Benchmark[]): string[] {
  return distinct(members.flatMap((one) => Object.keys(one.parameters))).filter((parameter) => {
    const numbers = members.flatMap((one) => numberIn(one, parameter) ?? []);
    const starts = distinct(numbers.map(({ start }) => start));
    return starts.length === 1 && distinct(numbers.map(({ x }) => x)).length > 1;
  });
}

function sweepsOf(scene: Scene, family: Track[], parameter: string): Sweep[] {
  const numberOf = (track: Track): ReturnType<typeof numberIn> =>
    numberIn(scene.benchmark(track.benchmark), parameter);
  const variantOf = (track: Track): string =>
    Object.entries(scene.benchmark(track.benchmark).parameters)
      .filter(([name]) => name !== parameter)
      .map(
        ([name, value]) =>
          (name === "variant" || name === "type" ? "" : `${name}:`) + String(value),
      )
      .join("/");
  const key = (track: Track): string => `${track.context} ${track.unit} ${variantOf(track)}`;
  return groups(family.filter(numberOf), key).map((tracks) => {
    const dots = tracks.map((track) => {
      const { value, low, high, run } = latestOf(track);
      return { x: numberOf(track)?.x ?? 0, y: value, low, high, run };
    });
    const start = numberOf(tracks[0])?.start;
    return {
      family: scene.familyOf(tracks[0].benchmark),
      parameter,
      axisName: start ? `${parameter} (${start}…)` : parameter,
      variant: variantOf(tracks[0]),
      tracks,
      dots: groups(dots, ({ x }) => x)
        .map(([dot]) => dot)
        .sort((a, b) => a.x - b.x),
    };
  });
}

/**
 * A family has one chart, or one for each context if that would be crowded. Three or more families
 * that are one plain line each over the same values are rivals, and share a chart.
 */
function planCharts(sweeps: Sweep[]): Sweeps[] {
  const families = groups(sweeps, ({ family, tracks }) => `${family} ${tracks[0].unit}`);
  const rivalry = ([one, ...others]: Sweeps): unknown => {
    const [{ context, unit, fit }] = one.tracks;
    const sizes = one.dots.map(({ x }) => x);
    return others.length || fit ? one : JSON.stringify([context, unit, one.axisName, sizes]);
  };
  return groups(families, rivalry).flatMap((rivals) => {
    if (rivals.length >= 3 && rivals.length <= mostFamilies) return [rivals.flat() as Sweeps];
    return rivals.flatMap((family) => {
      const isCrowded =
        family.length > mostLines && distinct(family.map((one) => one.variant)).length > 1;
      return groups(family, ({ tracks }) => isCrowded && tracks[0].context);
    });
  });
}

function fitTable(title: string, unit: string, fits: [string, Complexity][]): TemplateResult {
  return table(
    `Complexity of ${title}`,
    "values",
    html`<th scope="col">Fit (dotted)</th>
      <th scope="col">Complexity</th>
      <th scope="col" class="number">Coefficient</th>
      <th scope="col" class="number">RMS error</th>`,
    fits.map(
      ([label, fit]) =>
        html`<tr>
          <th scope="row">${label}</th>
          <td>
            ${fit.title} ${fit.isReported ? nothing : html`<span class="muted">estimated</span>`}
          </td>
          <td class="number">${quantity(fit.coefficient, unit)}</td>
          <td class="number">${fit.rms === undefined ? "" : `${(100 * fit.rms).toFixed(1)}%`}</td>
        </tr>`,
    ),
  );
}

function chart(scene: Scene, sweeps: Sweeps): TemplateResult {
  const [first] = sweeps;
  const tracks = sweeps.map((sweep) => sweep.tracks[0]);
  const hasFamilies = sweeps.some(({ family }) => family !== first.family);
  const hasVariants = sweeps.some(({ variant }) => variant !== first.variant);
  const hasContexts = tracks.some(({ context }) => context !== first.tracks[0].context);
  const fits = sweeps.map((sweep) =>
    complexityOf(sweep.tracks.find(({ fit }) => fit)?.fit, sweep.dots),
  );
  const lines = sweeps.map(({ family, variant, dots, tracks: [{ context }] }, i): Line => {
    const where = hasContexts && scene.context(context).label;
    return {
      label:
        joinKnown([hasFamilies && family, (hasVariants || !hasContexts) && variant, where]) ||
        family,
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
