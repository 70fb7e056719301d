// The intervals and verdicts of `benched compare`, for the two runs that a reader picks.
// A test holds the two to the same numbers.
import { extent, median, sum } from "../lists";
import type { Better, Recheck, Statistic, Verdict } from "./report";
import { studentQuantile } from "./student";
import type { Reading } from "./track";

const confidence = 0.99;
const smallestChange = 0.02;
/** An interval that leaves room for this much cannot vouch for anything. */
const mostUnseenChange = 0.25;
export const mostEarlierRuns = 20;

interface Noise {
  error: number;
  degrees: number;
  isRelative: boolean;
  evidence: "history" | "samples";
}

export interface Judgement {
  verdict: Verdict;
  /** Of the relative change. */
  interval?: [number, number] | undefined;
  evidence?: Noise["evidence"] | "recheck" | "same" | "exact";
  /** Where that is not the change of the two values. */
  change?: number;
}

function squares(values: number[]): number {
  const mean = sum(values) / values.length;
  return sum(values.map((value) => (value - mean) ** 2));
}

/** A lasting step is a real change, not noise. */
function levels(values: number[]): number[][] {
  for (let cut = 3; cut + 3 <= values.length; cut++) {
    const parts = [values.slice(0, cut), values.slice(cut)];
    if (sum(parts.map(squares)) < 0.05 * squares(values)) return parts.flatMap(levels);
  }
  return [values];
}

/** So is a jump far beyond the usual distance from one run to the next. */
function splitAtJumps(values: number[]): number[][] {
  const jumps = values.slice(1).map((value, i) => Math.abs(value - (values[i] ?? value)));
  const limit = (jumps.length < 8 ? 15 : 8) * median(jumps);
  const starts = [0, ...jumps.flatMap((jump, i) => (jump > limit ? [i + 1] : []))];
  return starts.map((start, i) => values.slice(start, starts[i + 1]));
}

function noiseBetweenRuns(earlier: number[], sides: number[]): Noise | undefined {
  if (earlier.length < 5) return undefined;
  const isRelative = Math.min(...earlier, ...sides) > 0;
  const parts = splitAtJumps(isRelative ? earlier.map(Math.log) : earlier).flatMap(levels);
  const degrees = earlier.length - parts.length;
  const error = Math.sqrt((2 * sum(parts.map(squares))) / degrees);
  return { error, degrees, isRelative, evidence: "history" };
}

function noiseWithinRuns(sides: Reading[], statistic: Statistic): Noise | undefined {
  if (sides.some((side) => side.samples < 3 || Number.isNaN(side.scatter))) return undefined;
  const isRelative = sides.every((side) => side.isRelative);
  const share = (side: Reading): number =>
    (side.scatter * (side.isRelative && !isRelative ? side.mean : 1)) ** 2 / side.samples;
  const variance = sum(sides.map(share));
  const penalty = statistic === "mean" || statistic === "ops" ? 1 : Math.PI / 2;
  return {
    error: Math.sqrt(variance * penalty),
    degrees: variance ** 2 / sum(sides.map((side) => share(side) ** 2 / (side.samples - 1))),
    isRelative,
    evidence: "samples",
  };
}

export function relativeChange(before: number, after: number): number {
  return before === after ? 0 : (after - before) / Math.abs(before);
}

/** `significant` is that option of the command: a change must also stand out from the noise. */
export class Judge {
  private readonly quantiles = new Map<string, number>();

  constructor(
    private readonly statistic: Statistic,
    private readonly significant: boolean,
  ) {}

  /** The `count` benchmarks of head's run share the chance of a false alarm. */
  judge(
    base: Reading,
    head: Reading,
    earlier: Reading[],
    better: Better | undefined,
    count: number,
  ): Judgement {
    if (base.work && base.work === head.work) return { verdict: "unchanged", evidence: "same" };
    const change = relativeChange(base.value, head.value);
    if (head.isExact)
      return { verdict: this.verdictOn(change, [change, change], better), evidence: "exact" };
    const noise =
      noiseBetweenRuns(
        earlier.slice(-mostEarlierRuns).map(({ value }) => value),
        [base.value, head.value],
      ) ?? noiseWithinRuns([base, head], this.statistic);
    const margin = noise?.error ? noise.error * this.quantile(noise.degrees, count) : 0;
    const bound = (by: number): number =>
      relativeChange(base.value, noise?.isRelative ? head.value * Math.exp(by) : head.value + by);
    const interval: [number, number] = [bound(-margin), bound(margin)];
    const verdict = this.verdictOn(change, interval, better);
    return !noise || base.value === 0
      ? { verdict }
      : { verdict, interval, evidence: noise.evidence };
  }

  /** What was measured again says more than `own`, the judgement of the two runs' values. */
  withRecheck(own: Judgement, recheck: Recheck, better: Better | undefined): Judgement {
    const { ratio, low, high } = recheck;
    // Repeats cannot tell how much base was off by chance, which earlier runs can.
    const doubtsRepeats = this.significant && recheck.repeats;
    if (!ratio || own.evidence === "same" || (doubtsRepeats && own.evidence === "history"))
      return own;
    const changeAt = (one: number): number => (this.statistic === "ops" ? 1 / one : one) - 1;
    const change = changeAt(ratio);
    const interval = low && high ? extent([low, high].map(changeAt)) : undefined;
    const verdict =
      doubtsRepeats && interval ? this.verdictOn(change, interval, better) : recheck.verdict;
    return { verdict, change, interval, evidence: "recheck" };
  }

  private verdictOn(
    change: number,
    [low, high]: [number, number],
    better: Better | undefined,
  ): Verdict {
    if (Math.abs(change) > smallestChange + 1e-9 && (!this.significant || low > 0 || high < 0)) {
      const direction = change > 0 === (better === "lower") ? "regressed" : "improved";
      return better ? direction : "changed";
    }
    const worst = better === "higher" ? -low : high;
    const isOpen = this.significant
      ? Math.max(-low, high) > smallestChange + 1e-9
      : worst > mostUnseenChange;
    return isOpen ? "inconclusive" : "unchanged";
  }

  private quantile(degrees: number, count: number): number {
    const key = `${degrees} ${count}`;
    const found = this.quantiles.get(key) ?? studentQuantile((1 - confidence) / 2 / count, degrees);
    this.quantiles.set(key, found);
    return found;
  }
}
