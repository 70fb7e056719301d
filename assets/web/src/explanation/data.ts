// What `benched explain` puts into its page.

/** Base is null in a plain profile. */
export interface Sides {
  base: number | null;
  head: number;
}

export interface FunctionRow extends Sides {
  name: string;
  label: string;
  inclusive: Sides;
  calls: Sides;
  allocations: Sides;
  source: string | null;
  remark: string | null;
}

/** One function on one path of calls, with the cost of all that it calls. */
export interface Frame {
  name: string;
  label: string;
  base: number;
  head: number;
  children: Frame[];
}

export interface Difference extends Sides {
  unit: string;
  functions: FunctionRow[];
  flame: Frame;
}

export interface Benchmark extends Difference {
  id: string;
  notes: string[];
  sampled?: Difference;
}
