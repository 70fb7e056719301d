// What the reader has chosen. It is kept in the URL alone, so that Back and a shared link show it.
import type { Benchmark, Measure, Side } from "./data";

export interface View {
  benchmark: Benchmark;
  measure: Measure;
  /** The side whose costs give the widths. What the other alone has does not show. */
  width: Side;
  /** The functions that lead to the bar that is zoomed to. */
  zoom: string[];
  /** The function whose code is shown. */
  open: string;
}

/** Each replaces what the URL has under its name. */
export type Choices = Partial<Record<keyof View, string | string[]>>;

const inUrl = (): URLSearchParams => new URLSearchParams(location.hash.slice(1));

export function readView(benchmarks: Benchmark[]): View | undefined {
  const chosen = inUrl();
  const benchmark = benchmarks.find(({ id }) => id === chosen.get("benchmark")) ?? benchmarks[0];
  if (!benchmark) return undefined;
  const wantsCounts = chosen.get("measure") === "instructions" && benchmark.instructions;
  return {
    benchmark,
    measure: wantsCounts || !benchmark.time ? "instructions" : "time",
    width: benchmark.hasBase && chosen.get("width") === "base" ? "base" : "head",
    zoom: chosen.getAll("zoom"),
    open: chosen.get("open") ?? benchmark.functions.find(({ time }) => time?.blamed)?.key ?? "",
  };
}

export function choose(choices: Choices): void {
  const chosen = inUrl();
  for (const [name, values] of Object.entries(choices)) {
    chosen.delete(name);
    for (const value of [values].flat()) chosen.append(name, value);
  }
  location.hash = chosen.toString();
}
