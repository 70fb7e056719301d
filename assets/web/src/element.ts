import { html, noChange, nothing, type TemplateResult } from "lit";
import { controls, tabs } from "./controls";
import { Pending, Source } from "./data/source";
import { type Host, Nothing, Scene } from "./scene";
import {
  listOf,
  settingNames,
  type Settings,
  settingsFrom,
  urlWith,
  wholeCharts,
} from "./settings";
import { ThemedElement } from "./themed-element";
import { comparisonView } from "./views/comparison";
import { overviewView } from "./views/overview";
import { scalingView } from "./views/scaling";
import { trendView } from "./views/trend";
import { notice } from "./widgets";

const renderers = {
  overview: overviewView,
  trend: trendView,
  comparison: comparisonView,
  scaling: scalingView,
};

/** These change by the keystroke or the click, and Back should not have to undo each. */
const fleeting = new Set(["search", "run-search", "zoom", "range", "hide-lines"]);

/** `<benched-report>`. Its attributes are its whole state: see docs/reference/component.md. */
export class BenchedReport extends ThemedElement implements Host {
  static override get observedAttributes(): string[] {
    return [...super.observedAttributes, ...settingNames, "src", "hide-controls"];
  }

  readonly pages = new Map<string, number>();
  private source: Source | undefined;
  private isBusy = true;
  private hasDrawn = false;
  /** A link to a trend narrows the benchmarks only until the reader goes back to the overview. */
  private detour: { from: string; to: string } | null = null;

  get settings(): Settings {
    return settingsFrom((name) => this.getAttribute(name));
  }

  hides(control: string): boolean {
    return listOf(this.getAttribute("hide-controls")?.replace(/\s+/g, ",")).includes(control);
  }

  change(settings: Settings): void {
    this.source?.forgetFailures();
    const wanted =
      settings.view === "overview"
        ? { benchmark: this.benchmarksBeforeDetour(), ...settings }
        : settings;
    const { benchmark = this.settings.benchmark } = wanted;
    this.apply(
      benchmark === this.settings.benchmark && !("search" in wanted)
        ? wanted
        : { ...wholeCharts, ...wanted },
    );
    const url = urlWith(this.settings);
    const isChoice = Object.keys(settings).some((name) => !fleeting.has(name));
    if (this.isStandalone && isChoice && url !== location.href)
      history.pushState(this.detour, "", url);
  }

  openTrend(benchmark: string): void {
    this.detour = { from: this.getAttribute("benchmark") ?? "", to: benchmark };
    this.change({ view: "trend", benchmark });
    // The link that had the focus is about to go.
    this.renderRoot.querySelector<HTMLElement>(".view")?.focus({ preventScroll: true });
    if (this.getBoundingClientRect().top < 0) this.scrollIntoView();
  }

  override attributeChangedCallback(name: string, old: string | null, value: string | null): void {
    if (old === value) return;
    if (name === "src") this.source = undefined;
    super.attributeChangedCallback(name, old, value);
  }

  override connectedCallback(): void {
    super.connectedCallback();
    const { signal } = this.listeners;
    // A host page has its own use for the key, so there it counts only within the component.
    const keyed: HTMLElement = this.isStandalone ? document.documentElement : this;
    keyed.addEventListener("keydown", (event) => this.searchOnSlash(event), { signal });
    if (!this.isStandalone) return;
    const readUrl = (): Settings =>
      settingsFrom((name) => new URLSearchParams(location.search).get(name));
    this.apply(Object.fromEntries(Object.entries(readUrl()).filter(([, value]) => value)));
    this.detour = history.state as typeof this.detour;
    addEventListener("popstate", () => this.apply(readUrl()), { signal });
  }

  protected override render(): TemplateResult {
    this.isBusy = false;
    const scene = this.attempt(() => new Scene(this.currentSource(), this));
    const isScene = scene instanceof Scene;
    const view = isScene ? this.attempt(() => renderers[scene.view](scene)) : scene;
    return this.frame(
      html`<div class="bar">
          ${isScene ? tabs(scene) : nothing} ${this.hides("theme") ? nothing : this.themeButton()}
        </div>
        ${isScene ? this.attempt(() => controls(scene)) : nothing}
        ${isScene ? scene.remarks.map((text) => html`<p class="remark" role="status">${text}</p>`) : nothing}
        <div class="view" tabindex="-1">${view}</div>`,
    );
  }

  protected override updated(): void {
    this.hasDrawn ||= !this.isBusy;
    this.setAttribute("aria-busy", String(this.isBusy));
    super.updated();
    if (!this.isStandalone) return;
    const url = urlWith(this.settings);
    if (url !== location.href) history.replaceState(history.state, "", url);
  }

  /** An overview of a single benchmark is none, however the reader came to that one. */
  private benchmarksBeforeDetour(): string {
    const { benchmark = "" } = this.settings;
    if (this.detour?.to === benchmark) return this.detour.from;
    const isSingle = this.source?.report().benchmarks.some(({ id }) => id === benchmark);
    return isSingle && this.isStandalone ? "" : benchmark;
  }

  private searchOnSlash(event: KeyboardEvent): void {
    const field = this.renderRoot.querySelector<HTMLInputElement>("#search");
    if (event.key !== "/" || event.ctrlKey || event.metaKey || !field) return;
    event.preventDefault();
    event.stopPropagation();
    field.focus();
    field.select();
  }

  private apply(settings: Settings): void {
    for (const [name, value] of Object.entries(settings)) {
      if (value) this.setAttribute(name, value);
      else this.removeAttribute(name);
    }
  }

  private tryAgain(): void {
    this.source?.forgetFailures();
    this.requestUpdate();
  }

  private currentSource(): Source {
    const src = this.getAttribute("src");
    if (!src) throw new Error("the src attribute must name a report.json");
    return (this.source ??= new Source(new URL(src, document.baseURI), () => this.requestUpdate()));
  }

  /** The result, or else what to show in its place. */
  private attempt<Result>(make: () => Result): Result | TemplateResult | typeof noChange {
    try {
      return make();
    } catch (error) {
      if (error instanceof Nothing) return notice(error.message);
      if (error instanceof Pending) {
        this.isBusy = true;
        return this.hasDrawn ? noChange : notice("Loading…");
      }
      const reason = error instanceof Error ? error.message : String(error);
      return html`<p class="notice broken" role="alert">
        The report ${this.getAttribute("src")} cannot be shown: ${reason}.
        <button class="more" @click=${() => this.tryAgain()}>Try again</button>
      </p>`;
    }
  }
}
