import { preferring } from "../lists";
import { item } from "./report";
import type { Better, Fit, Metric, Recheck, Report, Series, Statistic } from "./report";

export interface Reading {
  run: number;
  quick: boolean;
  aside: boolean;
  value: number;
  /** The spread. Both equal the value where none is known. */
  low: number;
  high: number;
  samples: number;
  /** Their standard deviation, and whether that is of their logarithms. */
  scatter: number;
  isRelative: boolean;
  mean: number;
  /** The same, other than 0, where the same code ran on the same inputs. */
  work: number;
  isExact: boolean;
}

/** One metric of one benchmark in one context. */
export interface Track {
  benchmark: number;
  context: number;
  unit: string;
  better: Better | undefined;
  fit: Fit | undefined;
  /** In the order of the runs. */
  readings: Reading[];
  /** The same without those of other branches, and then without quick ones, if any are left. */
  trend: Reading[];
  rechecks: Recheck[];
}

function readingsOf(report: Report, series: Series, statistic: Statistic): Reading[] {
  const { median, mean = median, min = median, max = median } = series;
  const values = statistic === "ops" ? mean : (series[statistic] ?? median);
  const shown = (value: number | null | undefined): number =>
    statistic === "ops" ? 1 / (value ?? NaN) : (value ?? NaN);
  const readings: Reading[] = [];
  series.runs.forEach((run, i) => {
    const value = shown(values[i]);
    if (!Number.isFinite(value)) return;
    const [from, to] = [shown(series.low?.[i] ?? min[i]), shown(series.high?.[i] ?? max[i])];
    const hasSpread = Number.isFinite(from + to);
    readings.push({
      run,
      quick: item(report.runs, run).quick ?? false,
      aside: item(report.runs, run).aside ?? false,
      value,
      low: hasSpread ? Math.min(value, from, to) : value,
      high: hasSpread ? Math.max(value, from, to) : value,
      samples: series.samples?.[i] ?? 0,
      scatter: series.scatter?.[i] ?? NaN,
      isRelative: (min[i] ?? 0) > 0,
      mean: mean[i] ?? NaN,
      work: series.work?.[i] ?? 0,
      isExact: series.exact ?? false,
    });
  });
  return readings;
}

/** `all` may hold a series in two pieces, the older first. */
export function tracksOf(
  report: Report,
  benchmark: number,
  all: Series[],
  metric: Metric,
): Track[] {
  const isRate = metric.statistic === "ops";
  const tracks = new Map<string, Track>();
  for (const series of all.filter((one) => one.measure === metric.measure)) {
    const key = `${series.context} ${series.unit}`;
    const readings = (tracks.get(key)?.readings ?? []).concat(
      readingsOf(report, series, metric.statistic),
    );
    const rateUnit = series.unit === "s" ? "ops/s" : "";
    tracks.set(key, {
      benchmark,
      context: series.context,
      unit: isRate ? rateUnit : series.unit,
      better: isRate ? "higher" : (series.better ?? undefined),
      fit: isRate ? undefined : series.fit,
      readings,
      trend: preferring(
        preferring(readings, ({ aside }) => !aside),
        ({ quick }) => !quick,
      ),
      rechecks: [...(tracks.get(key)?.rechecks ?? []), ...(series.rechecks ?? [])],
    });
  }
  return [...tracks.values()].filter((track) => track.readings.length);
}

export function latestOf({ trend }: Track): Reading {
  return item(trend, trend.length - 1);
}
