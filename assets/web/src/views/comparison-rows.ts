// What the comparison of two runs finds for each benchmark. A test holds it to `benched compare`.
import { Judge, type Judgement, relativeChange } from "../data/judge";
import { leavesOut, localId, type Run } from "../data/report";
import type { Reading, Track } from "../data/track";
import { distinct } from "../lists";
import type { Scene } from "../scene";
import { isRecent, type Pairing } from "./pairing";

export interface Row extends Judgement {
  benchmark: number;
  unit: string;
  base?: number | undefined;
  head?: number | undefined;
  /** Whether base is of another machine or toolchain. */
  isForeign?: boolean;
}

interface Side {
  track: Track;
  reading: Reading;
}

const order = ["regressed", "improved", "inconclusive", "unchanged", "added", "removed"];

function readingAt(track: Track, run: number | undefined): Reading | undefined {
  return track.readings.findLast((reading) => reading.run === run);
}

function matchByName({ lone_suite: one }: Run, { lone_suite: other }: Run): boolean {
  return one !== undefined && other !== undefined && (!one || !other || one === other);
}

function judged(scene: Scene, judge: Judge, pairing: Pairing, from: Side, to: Side): Row {
  const { benchmark, unit, better } = to.track;
  const { measure, statistic } = scene.metric;
  const [base, head] = [from.reading, to.reading];
  const earlier = pairing.earlier.flatMap((run) => readingAt(from.track, run) ?? []);
  const own = judge.judge(base, head, earlier, better, scene.sizeOf(head.run));
  const recheck = to.track.rechecks.find(
    ({ run, against }) => run === scene.run(head.run).id && against === scene.run(base.run).id,
  );
  const isAggregate = scene.report.measures.some(
    (one) => one.name === measure && one.aggregate === statistic,
  );
  const judgement =
    recheck && (isAggregate || head.samples + base.samples <= 2)
      ? judge.withRecheck(own, recheck, better)
      : own;
  return {
    ...{ benchmark, unit, base: base.value, change: relativeChange(base.value, head.value) },
    head: judgement.change === undefined ? head.value : base.value * (1 + judgement.change),
    isForeign: from.track.context !== to.track.context,
    ...judgement,
    ...(better ? {} : { verdict: "inconclusive" }),
  };
}

/** Worst first. */
export function rowsOf(scene: Scene, pairing: Pairing): Row[] {
  const { context, baseContext, base = -1, head } = pairing;
  const byName = base >= 0 && matchByName(scene.run(base), scene.run(head));
  const keyOf = (index: number): string =>
    byName ? localId(scene.benchmark(index)) : scene.benchmark(index).id;
  const keys = new Set([...scene.benchmarks].map(keyOf));
  const wanted = [...scene.report.benchmarks.keys()].filter((index) => keys.has(keyOf(index)));
  const era = isRecent(scene, pairing) ? "recent" : "all";
  const sideAt = (run: number, tracks: Track[]): Map<string, Side> =>
    new Map(
      tracks.flatMap((track) => {
        const reading = readingAt(track, run);
        return reading ? [[keyOf(track.benchmark), { track, reading }]] : [];
      }),
    );
  const tracks = scene.source.tracks(wanted, scene.metric, era);
  const [bases, heads] = [sideAt(base, tracks), sideAt(head, tracks)];
  // A run may have a benchmark, and no value of this metric for it.
  const times =
    scene.metric.measure === "time"
      ? []
      : scene.source.tracks(wanted, { measure: "time", statistic: "median" }, era);
  const present = (run: number): Set<string> =>
    new Set([
      ...sideAt(run, times).keys(),
      ...wanted.filter((index) => scene.benchmark(index).skipped?.includes(run)).map(keyOf),
    ]);
  const [inBase, inHead] = [present(base), present(head)];
  const judge = new Judge(scene.metric.statistic, Boolean(scene.settings.significant));

  const rowAt = (key: string): Row | [] => {
    const [from, to] = [bases.get(key), heads.get(key)];
    if (to && to.track.context !== context) return [];
    if (to && from?.track.unit === to.track.unit) return judged(scene, judge, pairing, from, to);
    if (to) {
      const { benchmark, unit } = to.track;
      return {
        benchmark,
        unit,
        head: to.reading.value,
        verdict: from || inBase.has(key) ? "inconclusive" : "added",
      };
    }
    if (from?.track.context !== baseContext) return [];
    const { benchmark, unit } = from.track;
    const row = { benchmark, unit, base: from.reading.value };
    if (inHead.has(key)) return { ...row, verdict: "inconclusive" };
    return leavesOut(scene.report, head, scene.benchmark(benchmark), byName)
      ? []
      : { ...row, verdict: "removed" };
  };
  const rank = (row: Row): number => order.indexOf(row.verdict);
  return distinct([...heads.keys(), ...bases.keys()])
    .flatMap(rowAt)
    .sort((a, b) => rank(a) - rank(b) || Math.abs(b.change ?? 0) - Math.abs(a.change ?? 0));
}
