// Each bar is a button whose width is a share of its caller's, so a resize needs no new drawing.
import { html, nothing, type TemplateResult } from "lit";
import { styleMap } from "lit/directives/style-map.js";
import { percent, quantity } from "../format";
import type { Frame } from "./data";
import { choose, type View } from "./view";

/** Of the graph's width. */
const narrowest = 0.002;

function largestChange({ base, head, children }: Frame): number {
  return Math.max(Math.abs(head - base), ...children.map(largestChange));
}

/** The root, and as much of the path as it has. */
function framesAlong(root: Frame, { zoom, width }: View): Frame[] {
  const frames = [root];
  for (const key of zoom) {
    const next = frames.at(-1)?.children.find((child) => child.key === key && child[width] > 0);
    if (!next) break;
    frames.push(next);
  }
  return frames;
}

/** Samples differ a little by chance everywhere, so only the way to a blamed function is coloured. */
function colouredFrames(root: Frame, { benchmark, measure }: View): Set<Frame> {
  const blamed = new Set(
    benchmark.functions.filter(({ time }) => time?.blamed).map(({ key }) => key),
  );
  const isOwn = new Set(benchmark.functions.map(({ key }) => key));
  const coloured = new Set<Frame>();
  const visit = (frame: Frame, isCallerBlamed: boolean): boolean => {
    const isBlamed = isOwn.has(frame.key) ? blamed.has(frame.key) : isCallerBlamed;
    const leadsToOne = frame.children.filter((child) => visit(child, isBlamed)).length > 0;
    if (isBlamed || leadsToOne || measure === "instructions") coloured.add(frame);
    return isBlamed || leadsToOne;
  };
  visit(root, false);
  return coloured;
}

export function flameGraph(root: Frame, view: View): TemplateResult {
  const { benchmark, measure, width } = view;
  const unit = measure === "time" ? "s" : "";
  const scale = Math.max(largestChange(root), 0.005 * root.head);
  const coloured = colouredFrames(root, view);
  const colour = (frame: Frame): string => {
    if (!benchmark.hasBase) return "hsl(35 90% 75%)";
    const change = coloured.has(frame) ? frame.head - frame.base : 0;
    const strength = Math.sqrt(Math.abs(change) / scale);
    return `hsl(${change > 0 ? 5 : 215} ${85 * Math.min(1, 3 * strength)}% ${88 - 22 * strength}%)`;
  };
  const figures = ({ label, base, head }: Frame): string => {
    if (!benchmark.hasBase) return `${label}: ${quantity(head, unit)}`;
    const change = base > 0 ? `, ${percent(head / base - 1)}` : "";
    return `${label}: ${quantity(base, unit)} → ${quantity(head, unit)}${change}`;
  };
  const frames = framesAlong(root, view);
  const zoomed = frames.at(-1) ?? root;
  const path = frames.slice(1).map(({ key }) => key);
  const bar = (frame: Frame, zoom: string[]): TemplateResult => {
    const hasCode = benchmark.functions.some(({ key, code }) => key === frame.key && code.length);
    return html`<button
      class="bar"
      style=${styleMap({ background: colour(frame) })}
      title=${figures(frame)}
      aria-current=${frame === zoomed}
      @click=${() => choose(hasCode ? { zoom, open: frame.key } : { zoom })}
    >
      ${frame.label}
    </button>`;
  };
  const callees = (caller: Frame, zoom: string[]): TemplateResult =>
    html`<div class="callees">
      ${caller.children
        .filter((child) => child[width] > narrowest * zoomed[width])
        .map(
          (child) =>
            html`<div style=${styleMap({ width: `${(100 * child[width]) / caller[width]}%` })}>
              ${bar(child, [...zoom, child.key])} ${callees(child, [...zoom, child.key])}
            </div>`,
        )}
    </div>`;
  const zoomOut = (): void => choose({ zoom: [] });
  return html`<div
    class="flame"
    @keydown=${({ key }: KeyboardEvent) => key === "Escape" && zoomOut()}
  >
    <p class="zoom">
      <span role="status">${figures(zoomed)}</span>
      ${path.length > 0 ? html`<button @click=${zoomOut}>Zoom out</button>` : nothing}
    </p>
    ${frames.map((frame, depth) => bar(frame, path.slice(0, depth)))} ${callees(zoomed, path)}
  </div>`;
}
