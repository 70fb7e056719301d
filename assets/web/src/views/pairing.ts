// Which two runs the comparison shows.
import { earlierRuns } from "../data/earlier-runs";
import { mostEarlierRuns } from "../data/judge";
import { preferring } from "../lists";
import type { Scene } from "../scene";

export interface Pairing {
  context: number;
  /** Differs from `context` where the reader picked runs of two machines or toolchains. */
  baseContext: number;
  base: number | undefined;
  head: number;
  /** Those that tell how much runs differ by chance. */
  earlier: number[];
  remarks: string[];
}

function runsIn({ report }: Scene, context: number): number[] {
  return report.runs.flatMap((run, index) =>
    (run.contexts?.includes(context) ?? true) ? [index] : [],
  );
}

/** Of several runs of a commit, the newest, and if possible a clean, whole and full one. */
function runAmong(scene: Scene, picked: number[], context: number): number | undefined {
  let own = picked.filter((run) => scene.run(run).contexts?.includes(context) ?? true);
  for (const flaw of ["dirty", "partial", "quick"] as const)
    own = preferring(own, (run) => !scene.run(run)[flaw]);
  return own.at(-1);
}

/** The report names those that `benched compare` takes. Any other head gets the run before it. */
function usualRuns(
  scene: Scene,
  context: number,
  picked: number | undefined,
): { head: number; base: number | undefined; remarks: string[] } {
  const { latest, previous, remarks = [] } = scene.context(context);
  const runs = runsIn(scene, context);
  const named = (id?: string): number | undefined => runs.find((run) => scene.run(run).id === id);
  const head = picked ?? named(latest) ?? runs.at(-1) ?? 0;
  const before = runs.filter((run) => run < head);
  const onLine = preferring(
    before,
    (run) => !scene.run(run).aside || scene.run(run).branch === scene.run(head).branch,
  );
  const fallback = preferring(onLine, (run) => !scene.run(run).partial).at(-1);
  const isLatest = head === named(latest);
  return {
    head,
    base: (isLatest ? named(previous) : undefined) ?? fallback,
    remarks: isLatest ? remarks : [],
  };
}

/** One for each of the contexts that has the picked runs. Base may be of one that is turned off. */
export function pairings(
  scene: Scene,
  contexts: number[],
  bases: number[],
  heads: number[],
): Pairing[] {
  const has = (picked: number[]) => (context: number) =>
    runAmong(scene, picked, context) !== undefined;
  const others = preferring([...scene.report.contexts.keys()], (context) =>
    scene.overview().rows.some((row) => row.context === context),
  );
  return (heads.length ? contexts.filter(has(heads)) : preferring(contexts, has(bases))).map(
    (context) => {
      const usual = usualRuns(scene, context, runAmong(scene, heads, context));
      const { head } = usual;
      const baseContext = [context, ...others].find(has(bases)) ?? context;
      const base = bases.length ? runAmong(scene, bases, baseContext) : usual.base;
      const earlier =
        base === undefined
          ? []
          : earlierRuns(scene.report, baseContext, scene.run(base), scene.run(head));
      return {
        context,
        baseContext,
        base,
        head,
        earlier,
        remarks: bases.length ? [] : usual.remarks,
      };
    },
  );
}

/** Whether the part of the report with each series' recent values has all that it needs. */
export function isRecent(
  scene: Scene,
  { context, baseContext, base, head, earlier }: Pairing,
): boolean {
  const trend = runsIn(scene, context).filter(
    (run) => !scene.run(run).quick && !scene.run(run).aside,
  );
  const first = trend.at(-mostEarlierRuns - 1) ?? Infinity;
  return context === baseContext && Math.min(head, base ?? head, ...earlier) >= first;
}
