// What several views show.
import { html, nothing, type TemplateResult } from "lit";
import { styleMap } from "lit/directives/style-map.js";
import type { ChartSpec } from "../chart/spec";
import { labelText, type Run, type Verdict } from "../data/report";
import { joinKnown, minuteOf, percent } from "../format";
import type { Scene } from "../scene";
import { listOf, urlWith, wholeCharts, wordFor } from "../settings";
import { breakable, revisionLink } from "../widgets";

export function commitLink(scene: Scene, run: Run): TemplateResult {
  return revisionLink(run, run.commit_url ?? scene.report.commit_url);
}

/** All that is known of a run but its commit and date. */
export function runTraits({ version, branch, quick, status }: Run): string {
  return joinKnown([version, branch, quick && "quick", status !== "success" && status]);
}

export function runDetails(scene: Scene, run: Run): TemplateResult {
  const minute = minuteOf(run);
  return html`<div>${commitLink(scene, run)} ${run.commit_subject}</div>
    <div class="muted">${joinKnown([minute && `${minute} UTC`, runTraits(run)])}</div>`;
}

/** Plain text where the reader would have no control to come back with. */
export function trendLink(scene: Scene, benchmark: number): TemplateResult {
  const { host } = scene;
  const name = breakable(scene.nameOf(benchmark));
  const text = labelText(scene.benchmark(benchmark));
  const label = text ? html` <small class="muted label">${text}</small>` : nothing;
  if (host.hides("view") || host.hides("benchmark"))
    return html`<span class="name">${name}</span>${label}`;
  const { id } = scene.benchmark(benchmark);
  const follow = (event: MouseEvent): void => {
    if (host.isStandalone && (event.ctrlKey || event.metaKey || event.shiftKey)) return;
    event.preventDefault();
    host.openTrend(id);
  };
  const href = host.isStandalone ? urlWith({ ...wholeCharts, view: "trend", benchmark: id }) : "#";
  return html`<a class="name" href=${href} @click=${follow}>${name}</a>${label}`;
}

/** The context of a change, and how many others have it too. */
export function whereSeen(scene: Scene, context: number, others: number): TemplateResult {
  const text = joinKnown([scene.labelOf(context), others > 0 && `and ${others} more`], " ");
  return html`<span class="muted where">${text}</span>`;
}

export function standsOut(verdict: Verdict): boolean {
  return verdict === "regressed" || verdict === "improved" || verdict === "changed";
}

/** The verdict is spelled out, so that it does not rest on colour. */
export function changeBadge(change: number, verdict: Verdict): TemplateResult {
  if (!standsOut(verdict)) return html`<span class="muted">${percent(change)}</span>`;
  return html`<span class="badge ${verdict}">${percent(change)} <small>${verdict}</small></span>`;
}

export function sparkline(shape: string): TemplateResult {
  const step = 100 / Math.max(shape.length - 1, 1);
  const points = Array.from(shape, (digit, i) => `${i * step},${35 - parseInt(digit, 36)}`);
  return html`<svg
    class="spark"
    viewBox="-3 -4 106 43"
    preserveAspectRatio="none"
    aria-hidden="true"
  >
    <polyline points=${points.join(" ")} />
    <path d="M${points.at(-1)}h0" />
  </svg>`;
}

export function bar(share: number): TemplateResult {
  return html`<span class="share" style=${styleMap({ width: `${100 * (share || 0)}%` })}></span>`;
}

/** The start of a long list, and a button for more. */
export function paged<Item>(
  scene: Scene,
  key: string,
  items: Item[],
  size: number,
): [Item[], TemplateResult | typeof nothing] {
  const { host } = scene;
  // Each view and selection has its own, so that Back finds them as they were.
  const place = JSON.stringify([scene.view, scene.settings.benchmark, key]);
  const pages = host.pages.get(place) ?? 1;
  const shown = items.slice(0, size * pages);
  const left = items.length - shown.length;
  // The button stays when all is shown, and so keeps the focus.
  const toggle = (): void => {
    host.pages.set(place, left ? pages * 3 : 1);
    host.requestUpdate();
  };
  const button = html`<button class="more" @click=${toggle}>
    ${left ? `Show more (${left} left)` : "Show fewer"}
  </button>`;
  return [shown, items.length > size ? button : nothing];
}

/** The lines that the reader hid, in all charts. */
export function hiding({ host, settings }: Scene): Pick<ChartSpec, "isHidden" | "toggle"> {
  const words = listOf(settings["hide-lines"]);
  const isHidden = (key: string): boolean => words.includes(wordFor(key));
  const toggle = (key: string): void => {
    const next = isHidden(key)
      ? words.filter((word) => word !== wordFor(key))
      : [...words, wordFor(key)];
    host.change({ "hide-lines": next.join(",") });
  };
  return { isHidden, toggle };
}
