// Numbers read as they do in the terminal.
import type { Metric, Run } from "./data/report";

function significant(value: number, digits: number): string {
  const size = Math.abs(value);
  if (size !== 0 && (size < 0.001 || size >= 1e6)) return value.toExponential(digits - 1);
  const text = value.toPrecision(digits);
  return text.includes("e") ? String(Number(text)) : text;
}

export function isInBytes(unit: string): boolean {
  return unit === "B" || unit === "B/s";
}

/** What to divide a value of that size by, and what to write after it. */
function prefixFor(size: number, unit: string): [number, string] {
  let names = ["", "k", "M", "G", "T"].map((prefix) => `${prefix} ${unit}`);
  if (isInBytes(unit)) names = ["", "Ki", "Mi", "Gi", "Ti"].map((prefix) => ` ${prefix}${unit}`);
  if (unit === "s") names = [" ns", " µs", " ms", " s"];
  const [first, step] = [unit === "s" ? 1e-9 : 1, isInBytes(unit) ? 1024 : 1000];
  let steps = 0;
  while (Math.abs(size) / first / step ** steps >= 999.5 && steps < names.length - 1) steps++;
  return [first * step ** steps, names[steps] ?? ""];
}

export function quantity(value: number, unit: string, digits = 3): string {
  if (!Number.isFinite(value)) return "n/a";
  if (value === 0) return `0 ${unit}`.trim();
  const [divisor, name] = prefixFor(value, unit);
  const isCount = unit !== "s" && divisor === 1 && Number.isInteger(value);
  return `${isCount ? value : significant(value / divisor, digits)}${name}`.trim();
}

/** All in one unit, unless they are too far apart for that. */
export function axisLabels(values: number[], unit: string, isLog: boolean): string[] {
  const sizes = values.map(Math.abs).filter(Boolean);
  const [least, most] = [Math.min(...sizes), Math.max(...sizes)];
  if (!sizes.length || most > (isLog ? 8 : 1100) * least)
    return values.map((value) => roundQuantity(value, unit));
  const [divisor, name] = prefixFor(Math.min(most, 8 * least), unit);
  return values.map((value) => `${Number((value / divisor).toPrecision(6))}${name}`.trim());
}

/** Without trailing zeros. */
export function roundQuantity(value: number, unit: string, digits = 4): string {
  return quantity(value, unit, digits).replace(/^(-?\d+)(?:(\.\d*[1-9])|\.)0*(?!\d)/, "$1$2");
}

export function percent(fraction: number): string {
  if (!Number.isFinite(fraction)) return "from 0";
  if (Math.abs(fraction) < 0.0005) return "0.0%";
  const digits = Math.abs(fraction) < 10 ? 1 : 0;
  return `${fraction > 0 ? "+" : "-"}${Math.abs(fraction * 100).toFixed(digits)}%`;
}

export function countOf(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

export function metricTitle({ measure, statistic }: Metric): string {
  return statistic === "ops" ? `ops from ${measure}` : `${statistic} ${measure}`;
}

/** Empty for a result file that has no date. */
export function minuteOf({ date }: Run): string {
  return Date.parse(date) ? date.slice(0, 16).replace("T", " ") : "";
}

export function dayOf(run: Run): string {
  return minuteOf(run).slice(0, 10);
}

/** The short revision, or else the run's short id. */
export function placeOf({ id, revision, dirty }: Run): string {
  if (!revision) return id.slice(0, 8);
  return (revision.length >= 40 ? revision.slice(0, 8) : revision) + (dirty ? "+dirty" : "");
}

/** Its commit and its version, as far as they are known. */
export function codeOf(run: Run): string {
  return joinKnown([(Boolean(run.revision) || !run.version) && placeOf(run), run.version], " ");
}

export function joinKnown(parts: (string | false | undefined)[], separator = " · "): string {
  return parts.filter(Boolean).join(separator);
}
