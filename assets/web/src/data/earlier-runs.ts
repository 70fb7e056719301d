// The runs from which `benched compare` learns how much runs differ by chance.
import { mostEarlierRuns } from "./judge";
import { commitOf, item, type Report, type Run } from "./report";

export function timeOf({ date }: Run): string {
  // A whole second has no fraction, and the Z would then sort it after those that have one.
  return date.replace("Z", "");
}

function ancestorsOf({ runs }: Report, base: Run): Set<string> {
  const commits = new Set<string>();
  const waiting = [base];
  for (const run of waiting) {
    if (commits.has(commitOf(run))) continue;
    commits.add(commitOf(run));
    waiting.push(...(run.parents ?? []).map((parent) => item(runs, parent)));
  }
  return commits;
}

function haveSameSources(one: Run, other: Run): boolean {
  if (one.sources && other.sources) return one.sources === other.sources;
  return Boolean(one.revision) && one.revision === other.revision && !one.dirty && !other.dirty;
}

/** From before head, made as base was, and of its own code or its ancestors. Oldest first. */
export function earlierRuns(report: Report, context: number, base: Run, head: Run): number[] {
  const ancestors = ancestorsOf(report, base);
  const leadsUp = (run: Run): boolean => {
    if (haveSameSources(run, base)) return true;
    if (run.dirty && !base.dirty) return false;
    const isNoLater = timeOf(run) <= timeOf(base);
    if (base.parents && run.parents)
      return ancestors.has(commitOf(run)) && (!run.dirty || isNoLater);
    return isNoLater && run.branch === base.branch;
  };
  const isAlike = (run: Run): boolean =>
    !run.status && run.quick === base.quick && (run.contexts?.includes(context) ?? true);
  return [...report.runs.entries()]
    .filter(([, run]) => timeOf(run) < timeOf(head) && isAlike(run) && leadsUp(run))
    .sort(([, a], [, b]) => Number(timeOf(a) > timeOf(b)) - Number(timeOf(a) < timeOf(b)))
    .slice(-mostEarlierRuns)
    .map(([index]) => index);
}
