// What `benched explain` puts into its page.

/** Base is null in a plain profile, and both are for what was not counted. */
export interface Sides {
  base: number | null;
  head: number | null;
}

export interface Instruction {
  text: string;
  /** Of the time of an iteration. */
  share: number;
  place: string;
  source: string;
  followsGap: boolean;
}

export type CodeRow = Record<Side, Instruction | null>;

/** Its own `base` and `head` are instructions. */
export interface FunctionRow extends Sides {
  key: string;
  name: string;
  label: string;
  calls: Sides;
  allocations: Sides;
  source: string | null;
  remark: string | null;
  local_to?: string;
  time: (Sides & { interval: [number, number] | null; blamed: boolean }) | null;
  code: CodeRow[];
}

/** One function on one path of calls, with the cost of all that it calls. */
export interface Frame {
  key: string;
  label: string;
  base: number;
  head: number;
  children: Frame[];
}

export type Side = "base" | "head";
export type Measure = "time" | "instructions";

export interface Benchmark extends Record<Measure, Frame | null> {
  id: string;
  hasBase: boolean;
  totals: string[];
  notes: string[];
  functions: FunctionRow[];
}
