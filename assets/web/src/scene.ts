import { familyId, item, localId, statistics } from "./data/report";
import type { Benchmark, Context, Metric, Overview, Report, Run, Standing } from "./data/report";
import type { Source } from "./data/source";
import { facets, isChosen } from "./facets";
import { joinKnown } from "./format";
import { distinct } from "./lists";
import { globTest, type Settings, views } from "./settings";
import type { Palette } from "./theme";

/** What a view may ask of its component. */
export interface Host {
  settings: Settings;
  palette: Palette;
  isStandalone: boolean;
  hides: (control: string) => boolean;
  change: (settings: Settings) => void;
  openTrend: (benchmark: string) => void;
  /** How many pages of each long list are unfolded. */
  pages: Map<string, number>;
  requestUpdate: () => void;
}

/** Thrown when the settings leave nothing to show. The message says why. */
export class Nothing extends Error {}

function parseMetric(report: Report, text: string): Metric | undefined {
  const whole = report.measures.find(({ name }) => name === text);
  if (whole) return { measure: text, statistic: whole.aggregate };
  const dot = text.lastIndexOf(".");
  const statistic = statistics.find((name) => name === text.slice(dot + 1));
  const measure = dot < 0 ? "time" : text.slice(0, dot);
  const isKnown = report.measures.some(({ name }) => name === measure);
  return statistic && isKnown ? { measure, statistic } : undefined;
}

/** An exact id wins, since a name may look like a pattern. */
function matchingBenchmarks(benchmarks: Benchmark[], glob: string): Set<number> {
  const test = globTest(glob || "*");
  const exact = benchmarks.findIndex(({ id }) => id === glob);
  const family = exact < 0 ? undefined : familyId(item(benchmarks, exact));
  if (family !== undefined && family !== glob) return new Set([exact]);
  const names = (one: Benchmark): string[] => [one.id, one.name, one.family, familyId(one)];
  return new Set(benchmarks.flatMap((one, index) => (names(one).some(test) ? [index] : [])));
}

function isFound({ id, label = "" }: Benchmark, search: string): boolean {
  const text = `${id} ${label}`.toLowerCase();
  return search
    .toLowerCase()
    .split(/\s+/)
    .every((word) => text.includes(word));
}

/** The report as the settings narrow it down, for one rendering. */
export class Scene {
  readonly report: Report;
  readonly settings: Settings;
  readonly view: (typeof views)[number];
  readonly metric: Metric;
  readonly contexts: Set<number>;
  readonly benchmarks: Set<number>;
  /** Settings that mean nothing here, and were passed over. */
  readonly remarks: string[] = [];
  private readonly hasOneGroup: boolean;

  constructor(
    readonly source: Source,
    readonly host: Host,
  ) {
    const report = (this.report = source.report());
    const settings = (this.settings = host.settings);
    if (!report.benchmarks.length) {
      throw new Nothing(
        'This report has no results yet. Record some with "benched run", then make it again.',
      );
    }
    this.view =
      this.choice("view", views) ?? views.find((one) => one === report.view) ?? "overview";
    const metric = parseMetric(report, settings.metric?.trim() ?? "");
    if (settings.metric && !metric) {
      const known = report.measures.map(({ name }) => name).join(", ");
      this.remarks.push(`This report has no metric "${settings.metric}". It measures ${known}.`);
    }
    this.metric = metric ?? item(report.overviews, 0);
    const passes = (context: Context): boolean =>
      facets.every((facet) => isChosen(facet, facet.valueIn(context), settings));
    this.contexts = new Set(report.contexts.flatMap((one, index) => (passes(one) ? [index] : [])));
    const named = matchingBenchmarks(report.benchmarks, settings.benchmark ?? "");
    this.benchmarks = new Set(
      [...named].filter((index) => isFound(this.benchmark(index), settings.search ?? "")),
    );
    this.hasOneGroup = distinct(report.benchmarks.map(({ group }) => group)).length === 1;
  }

  choice<Word extends string>(name: keyof Settings, words: readonly Word[]): Word | undefined {
    const text = this.settings[name];
    const found = words.find((word) => word === text?.trim().toLowerCase());
    const remark = `The ${name} "${text ?? ""}" is none of ${words.join(", ")}.`;
    if (text && !found && !this.remarks.includes(remark)) this.remarks.push(remark);
    return found;
  }

  /** Whether those two settings together leave any benchmark. */
  finds({ benchmark = "", search = "" }: Settings): boolean {
    return [...matchingBenchmarks(this.report.benchmarks, benchmark)].some((index) =>
      isFound(this.benchmark(index), search),
    );
  }

  get isSynthetic(): boolean {
    return this.report.runs.some((run) => run.labels?.synthetic === "true");
  }

  overview(): Overview {
    return this.source.overview(this.metric);
  }

  includes({ benchmark, context }: { benchmark: number; context: number }): boolean {
    return this.benchmarks.has(benchmark) && this.contexts.has(context);
  }

  /** One for each selected series. Throws when there is none. */
  rows(): Standing[] {
    if (!this.contexts.size) {
      throw new Nothing("No run matches the selected machine, toolchain and memory.");
    }
    if (!this.benchmarks.size) {
      const wanted = joinKnown([this.settings.benchmark, this.settings.search], '" and "');
      throw new Nothing(`No benchmark matches "${wanted}".`);
    }
    const rows = this.overview().rows.filter((row) => this.includes(row));
    if (!rows.length) throw new Nothing(`Nothing in this selection has ${this.metric.measure}.`);
    return rows;
  }

  benchmark(index: number): Benchmark {
    return item(this.report.benchmarks, index);
  }

  context(index: number): Context {
    return item(this.report.contexts, index);
  }

  /** Empty where there is no other context to tell it from. */
  labelOf(context: number): string {
    return this.report.contexts.length > 1 ? this.context(context).label : "";
  }

  run(index: number): Run {
    return item(this.report.runs, index);
  }

  /** How many benchmarks that run has, whatever is selected. */
  sizeOf(run: number): number {
    return this.run(run).benchmarks ?? this.report.benchmarks.length;
  }

  /** These two name the executable only where there are several. */
  nameOf(index: number): string {
    return this.hasOneGroup ? localId(this.benchmark(index)) : this.benchmark(index).id;
  }

  familyOf(index: number): string {
    return this.hasOneGroup ? this.benchmark(index).family : familyId(this.benchmark(index));
  }
}
