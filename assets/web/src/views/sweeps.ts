// The lines of the scaling view: a family's values along one of its parameters.
import type { Dot } from "../chart/spec";
import { type Benchmark, type Fit, stateOf } from "../data/report";
import type { Track } from "../data/track";
import { distinct, extent, groups, preferring } from "../lists";
import type { Scene } from "../scene";

const mostLines = 8;

/** Two families over the same values are more likely two halves of one job, such as reading and writing. */
export function areRivalFamilies(count: number): boolean {
  return count >= 3 && count <= 20;
}

/** One variant in one context, along a parameter. */
export interface Sweep {
  family: string;
  parameter: string;
  /** The parameter as the axis names it. */
  axisName: string;
  variant: string;
  tracks: [Track, ...Track[]];
  dots: Dot[];
  /** Only one that was made of the code that the dots show. */
  fit: Fit | undefined;
}
export type Sweeps = [Sweep, ...Sweep[]];

/** A number, or text such as "d12" whose start is the same for the whole family. */
export function numberIn(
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

export function numericParameters(members: Benchmark[]): string[] {
  return distinct(members.flatMap((one) => Object.keys(one.parameters))).filter((parameter) => {
    const numbers = members.flatMap((one) => numberIn(one, parameter) ?? []);
    const starts = distinct(numbers.map(({ start }) => start));
    return starts.length === 1 && distinct(numbers.map(({ x }) => x)).length > 1;
  });
}

/** The parameter and those that grow with it, one value for each, as in Args({8, 8}) and Args({32, 32}). */
function tiedTo(members: Benchmark[], parameter: string): string[] {
  const count = (...names: string[]): number =>
    distinct(members.map(({ parameters }) => String(names.map((name) => parameters[name])))).length;
  return numericParameters(members).filter(
    (name) => count(name, parameter) === count(parameter) && count(name) === count(parameter),
  );
}

/** A line is of one state of the code, or a change would look like a cliff: the newest that has several sizes. */
function stateToShow(scene: Scene, tracks: Track[]): string {
  const readings = tracks.flatMap(({ trend, benchmark }) =>
    trend.map(({ run }) => ({ run, benchmark })),
  );
  const states = groups(readings, ({ run }) => stateOf(scene.run(run)));
  const wide = preferring(states, (own) =>
    own.some(({ benchmark }) => benchmark !== own[0].benchmark),
  );
  return stateOf(scene.run(extent(wide.flat().map(({ run }) => run))[1]));
}

export function sweepsOf(scene: Scene, family: Track[], parameter: string): Sweep[] {
  const numberOf = (track: Track): ReturnType<typeof numberIn> =>
    numberIn(scene.benchmark(track.benchmark), parameter);
  const tied = tiedTo(
    family.map((track) => scene.benchmark(track.benchmark)),
    parameter,
  );
  const variantOf = (track: Track): string =>
    Object.entries(scene.benchmark(track.benchmark).parameters)
      .filter(([name]) => !tied.includes(name))
      .map(
        ([name, value]) =>
          (name === "variant" || name === "type" ? "" : `${name}:`) + String(value),
      )
      .join("/");
  const key = (track: Track): string => `${track.context} ${track.unit} ${variantOf(track)}`;
  return groups(family.filter(numberOf), key).map((tracks) => {
    const shown = stateToShow(scene, tracks);
    const isShown = (run: number): boolean => stateOf(scene.run(run)) === shown;
    const dots = tracks.flatMap((track) =>
      track.trend
        .filter(({ run }) => isShown(run))
        .slice(-1)
        .map(({ value, low, high, run }) => ({
          x: numberOf(track)?.x ?? 0,
          y: value,
          low,
          high,
          run,
        })),
    );
    const start = numberOf(tracks[0])?.start;
    return {
      family: scene.familyOf(tracks[0].benchmark),
      parameter,
      axisName: start ? `${parameter} (${start}…)` : parameter,
      variant: variantOf(tracks[0]),
      tracks,
      fit: tracks.find(({ fit }) => fit && (fit.run === undefined || isShown(fit.run)))?.fit,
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
export function planCharts(sweeps: Sweep[]): Sweeps[] {
  const families = groups(sweeps, ({ family, tracks }) => `${family} ${tracks[0].unit}`);
  const rivalry = ([one, ...others]: Sweeps): unknown => {
    const [{ context, unit }] = one.tracks;
    const sizes = one.dots.map(({ x }) => x);
    return others.length || one.fit ? one : JSON.stringify([context, unit, one.axisName, sizes]);
  };
  return groups(families, rivalry).flatMap((rivals) => {
    if (areRivalFamilies(rivals.length)) return [rivals.flat() as Sweeps];
    return rivals.flatMap((family) => {
      const isCrowded =
        family.length > mostLines && distinct(family.map((one) => one.variant)).length > 1;
      return groups(family, ({ tracks }) => isCrowded && tracks[0].context);
    });
  });
}
