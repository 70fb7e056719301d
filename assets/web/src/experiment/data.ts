// The JSON that `benched experiment run` puts into comparison.html.
import type { Range } from "../chart/spec";
import type { Better, Run } from "../data/report";

export interface Total {
  name: string;
  unit: string;
  better: Better | null;
  /** The median, least and most of the rounds. */
  value: number;
  low: number;
  high: number;
}

/** In seconds, across workers. */
interface PhaseTime {
  mean: number;
  deviation: number;
  count: number;
  max: number;
  /** Whether it is clearly below that of each other run. */
  fastest?: boolean;
}

interface Timeline {
  seconds: number[];
  values: number[];
}

export interface Round {
  seconds: number;
  memory: Partial<Record<string, Timeline>>;
  /** For each phase, in seconds from the round's start. Those of different workers overlap. */
  windows: Record<string, Range[]>;
}

export interface ExperimentRun extends Omit<Run, "id"> {
  name: string;
  run_id: string;
  status: "success" | "failed" | "interrupted";
  message: string;
  machine: string;
  hardware: string;
  container: string;
  benchmark: string;
  inputs: string;
  totals: Total[];
  phases: Record<string, PhaseTime>;
  rounds: Round[];
}

export interface Experiment {
  failure: string | null;
  warnings: string[];
  phases: string[];
  runs: ExperimentRun[];
}

/** A phase may be called "constructor". */
export function ofPhase<Value>(values: Record<string, Value>, phase: string): Value | undefined {
  return Object.hasOwn(values, phase) ? values[phase] : undefined;
}
