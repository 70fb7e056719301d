// The JSON of assets/schema/report.schema.json.

export const statistics = ["median", "mean", "min", "max", "p95", "ops"] as const;
export type Statistic = (typeof statistics)[number];
export type Better = "lower" | "higher";
export type Verdict =
  "regressed" | "improved" | "changed" | "unchanged" | "inconclusive" | "added" | "removed";

export interface Run {
  id: string;
  date: string;
  contexts?: number[];
  status?: string;
  quick?: boolean;
  version?: string;
  revision?: string;
  branch?: string;
  dirty?: boolean;
  commit_subject?: string;
  commit_url?: string;
  aside?: boolean;
  benchmarks?: number;
  partial?: boolean;
  sources?: string;
  lone_suite?: string;
  parents?: number[];
  labels?: Record<string, string>;
}

export interface Context {
  label: string;
  machine?: string;
  toolchain?: string;
  memory_gib?: number | null;
  description?: string;
  variant?: string;
  latest?: string;
  previous?: string;
  remarks?: string[];
}

export interface Fit {
  big_o: string;
  coefficient: number | null;
  rms?: number | null;
  run?: number;
}

/** What `benched compare` makes of two runs, where the benchmark was measured again. */
export interface Recheck {
  run: string;
  against: string;
  verdict: Verdict;
  ratio: number | null;
  low: number | null;
  high: number | null;
  repeats?: boolean;
}

type Column = (number | null)[];

export interface Series extends Partial<
  Record<"mean" | "min" | "max" | "p95" | "samples" | "scatter" | "low" | "high" | "work", Column>
> {
  context: number;
  measure: string;
  unit: string;
  better?: Better | null;
  exact?: boolean;
  fit?: Fit;
  rechecks?: Recheck[];
  runs: number[];
  median: Column;
}

export interface Benchmark {
  id: string;
  name: string;
  family: string;
  group: string;
  parameters: Record<string, number | string | boolean | null>;
  label?: string;
  former_label?: string;
  label_since?: string;
  skipped?: number[];
  absent?: number[];
  absent_by_name?: number[];
  series?: Series[];
}

export interface Standing {
  benchmark: number;
  context: number;
  run: number;
  value: number;
  before?: number | undefined;
  unit?: string;
  verdict: Verdict;
  shape: string;
  provisional?: boolean;
  too_short?: boolean;
}

export interface Finding {
  benchmark: number;
  context: number;
  from_run: number;
  run: number;
  kind: "step" | "drift";
  verdict: Verdict;
  status: "stands" | "partly_recovered" | "recovered" | "removed" | "provisional";
  before: number;
  after: number;
  unit?: string;
  reason?: string;
}

interface Acceptance {
  run: number;
  benchmarks: string[];
  reason: string;
}

export interface Metric {
  measure: string;
  statistic: Statistic;
}

export interface Overview extends Metric {
  unit: string;
  better?: Better | null;
  rows: Standing[];
  changes: Standing[];
  findings?: Finding[];
}

export interface Part {
  file: string;
  measure: string;
  recent: boolean;
  first: number;
  count: number;
}

export interface Report {
  schema_version: number;
  title: string;
  view?: string;
  commit_url?: string;
  measures: { name: string; aggregate: Statistic }[];
  contexts: Context[];
  runs: Run[];
  benchmarks: Benchmark[];
  overviews: (Overview | (Metric & { file: string }))[];
  accepted?: Acceptance[];
  parts?: Part[];
}

/** What an index of the report refers to. */
export function item<Item>(items: readonly Item[], index: number): Item {
  const found = items[index];
  if (found === undefined) throw new Error("it refers to an entry that it does not have");
  return found;
}

/** By a version, or the start of a run's id or of a commit's. */
export function runsNamed({ runs }: Report, text: string): number[] {
  const tests: ((run: Run) => unknown)[] = [
    ({ version }) => version === text,
    ({ id }) => id.startsWith(text),
    ({ revision }) => revision?.startsWith(text),
  ];
  const test = tests.find((one) => text && runs.some(one));
  return runs.flatMap((run, index) => (test?.(run) ? [index] : []));
}

/** The same for all runs of one commit. */
export function commitOf({ id, revision = id }: Run): string {
  return revision;
}

/** The same for all runs of one commit without changes to it. */
export function stateOf(run: Run): string {
  return run.dirty ? run.id : commitOf(run);
}

/** Whether that run passed over the benchmark, which may then still exist. */
export function leavesOut(
  report: Report,
  run: number,
  benchmark: Benchmark,
  byName = false,
): boolean {
  const absent = (byName ? benchmark.absent_by_name : benchmark.absent) ?? [];
  return Boolean(item(report.runs, run).partial) && !absent.includes(run);
}

export function familyId({ group, family }: Benchmark): string {
  return group ? `${group}::${family}` : family;
}

/** The name, with its suffix for repeats. */
export function localId({ id, group }: Benchmark): string {
  return id.startsWith(`${group}::`) ? id.slice(group.length + 2) : id;
}

/** Its label, and whether that has changed. */
export function labelText({ label = "", former_label, label_since = "" }: Benchmark): string {
  if (former_label === undefined) return label;
  return `${label} (the label was '${former_label}' before ${label_since})`.trim();
}

/** What tells it from the rest of its family. */
export function memberName(benchmark: Benchmark): string {
  const name = localId(benchmark);
  return name.startsWith(`${benchmark.family}/`) ? name.slice(benchmark.family.length + 1) : name;
}

/** Throws what is wrong, in words for the page's reader. */
export function checkReport(json: unknown): Report {
  const report = (json ?? {}) as Record<string, unknown>;
  if (typeof report.schema_version === "number" && report.schema_version > 1) {
    throw new Error("a newer benched wrote it, so use that version's benched.js");
  }
  for (const key of ["measures", "contexts", "runs", "benchmarks", "overviews"]) {
    if (!Array.isArray(report[key])) throw new Error(`it is not a benched report: no "${key}"`);
  }
  return json as Report;
}
