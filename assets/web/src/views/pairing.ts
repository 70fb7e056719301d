// Which two runs the comparison shows, and what it finds for each benchmark.
import { Judge, type Judgement, relativeChange } from "../data/judge";
import type { Reading, Track } from "../data/track";
import { groups } from "../lists";
import type { Scene } from "../scene";

export interface Row extends Judgement {
  benchmark: number;
  unit: string;
  base?: number | undefined;
  head?: number | undefined;
  change?: number;
}

export interface Pairing {
  context: number;
  /** Differs from `context` where the reader picked runs of two machines or toolchains. */
  baseContext: number;
  base: number | undefined;
  head: number;
  /** Worst first. */
  rows: Row[];
}

function readingAt(track: Track, run: number | undefined): Reading | undefined {
  return track.readings.findLast((reading) => reading.run === run);
}

/** Newest first, without quick runs if there are full ones. */
function runsOf(tracks: Track[]): number[] {
  const full = new Set<number>();
  const quick = new Set<number>();
  for (const { trend } of tracks) for (const one of trend) (one.quick ? quick : full).add(one.run);
  return [...(full.size ? full : quick)].sort((a, b) => b - a);
}

/** As the selector `previous`, it passes over a run of just a few of head's benchmarks. */
function runBefore(head: number, tracks: Track[]): number | undefined {
  const measured = tracks.filter((track) => readingAt(track, head));
  const cover = (run: number): number => measured.filter((track) => readingAt(track, run)).length;
  const candidates = runsOf(measured).filter((run) => run < head);
  return candidates.slice(0, 10).sort((a, b) => cover(b) - cover(a))[0];
}

function rowsOf(
  scene: Scene,
  own: Track[],
  before: Track[],
  base: number | undefined,
  head: number,
): Row[] {
  const key = ({ benchmark, unit }: Track): string => `${benchmark} ${unit}`;
  const bases = new Map(before.filter((one) => readingAt(one, base)).map((one) => [key(one), one]));
  const heads = own.filter((track) => readingAt(track, head));
  const judge = new Judge(heads.length, scene.metric.statistic);
  const rows = heads.map((track): Row => {
    const { benchmark, unit, better } = track;
    const counterpart = bases.get(key(track));
    bases.delete(key(track));
    const [from, to] = [counterpart && readingAt(counterpart, base), readingAt(track, head)];
    if (!from || !to) return { benchmark, unit, head: to?.value, verdict: "added" };
    const earlier = counterpart?.readings.filter(
      (one) => one.run <= from.run && one.run < head && one.quick === from.quick,
    );
    return {
      ...{ benchmark, unit, base: from.value, head: to.value },
      change: relativeChange(from.value, to.value),
      ...judge.judge(from, to, earlier ?? [], better),
    };
  });
  for (const track of bases.values()) {
    const { benchmark, unit } = track;
    rows.push({ benchmark, unit, base: readingAt(track, base)?.value, verdict: "removed" });
  }
  const order = [
    "regressed",
    "changed",
    "improved",
    "inconclusive",
    "unchanged",
    "added",
    "removed",
  ];
  const rank = (row: Row): number => order.indexOf(row.verdict);
  return rows.sort(
    (a, b) => rank(a) - rank(b) || Math.abs(b.change ?? 0) - Math.abs(a.change ?? 0),
  );
}

/** One for each context. A side that was not picked is the latest run, or the one before head. */
export function pairings(
  scene: Scene,
  tracks: Track[],
  pickedBase?: number,
  pickedHead?: number,
): Pairing[] {
  const contexts = groups(tracks, (track) => track.context).sort(
    ([a], [b]) => a.context - b.context,
  );
  const has = (own: Track[], run?: number): boolean => own.some((track) => readingAt(track, run));
  const picked = pickedHead ?? pickedBase;
  return contexts
    .filter((own) => picked === undefined || has(own, picked))
    .map((own) => {
      const head = pickedHead ?? runsOf(own)[0] ?? 0;
      const base = pickedBase ?? runBefore(head, own);
      const before = has(own, base) ? own : (contexts.find((other) => has(other, base)) ?? own);
      const rows = rowsOf(scene, own, before, base, head);
      return { context: own[0].context, baseContext: before[0].context, base, head, rows };
    });
}
