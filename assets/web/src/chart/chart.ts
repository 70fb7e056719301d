import { html, LitElement, nothing, type PropertyValues, type TemplateResult } from "lit";
import { styleMap } from "lit/directives/style-map.js";
import { quantity } from "../format";
import { distinct } from "../lists";
import type { Palette } from "../theme";
import { breakable } from "../widgets";
import { penOf, swatch } from "./pens";
import { Plot } from "./plot";
import { followFingers, Zoom } from "./zoom";
import type { ChartSpec, Dot, Line, Range } from "./spec";

interface Spot {
  line: Line;
  dot: Dot;
}

function nearest<Item>(items: Item[], distance: (item: Item) => number): Item | undefined {
  let best: [number, Item?] = [Infinity];
  for (const one of items) if (distance(one) < best[0]) best = [distance(one), one];
  return best[1];
}

/** What a reader does with a chart: point, pin, zoom and hide lines, by mouse, touch or keyboard. */
export class BenchedChart extends LitElement {
  static override properties = {
    spec: { attribute: false },
    palette: { attribute: false },
    touch: { state: true },
    spot: { state: true },
    isPinned: { state: true },
  };

  declare spec: ChartSpec;
  declare palette: Palette;
  /** The zoom while fingers are down. */
  declare private touch:
    { follow: (move: TouchEvent) => Range | undefined; zoom: Range | undefined } | undefined;
  declare private spot: Spot | undefined;
  declare private isPinned: boolean;
  private plot: Plot | undefined;
  private xs: number[] = [];
  private readonly resizes = new ResizeObserver(() => this.plot?.fitToBox());

  override connectedCallback(): void {
    super.connectedCallback();
    this.resizes.observe(this);
    this.requestUpdate();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.resizes.disconnect();
    this.plot?.destroy();
    this.plot = undefined;
  }

  /** It shares the report's shadow root, and so its styles. */
  protected override createRenderRoot(): HTMLElement {
    return this;
  }

  protected override willUpdate(changed: PropertyValues): void {
    if (!changed.has("spec")) return;
    this.xs = distinct(this.spec.lines.flatMap(({ dots }) => dots.map(({ x }) => x))).sort(
      (a, b) => a - b,
    );
    // A pinned value outlasts a zoom.
    const { spot } = this;
    const line = this.shownLines.find(({ key }) => key === spot?.line.key);
    const dot = line?.dots.find(({ x, y }) => x === spot?.dot.x && y === spot.dot.y);
    if (line && dot && this.isPinned) this.spot = { line, dot };
    else this.release();
  }

  protected override render(): TemplateResult {
    const { title, caption, lines } = this.spec;
    const { zoom } = this;
    const button = (label: string, sign: string, act: () => void, isOff: boolean): TemplateResult =>
      html`<button
        class="icon"
        aria-label=${label}
        title=${label}
        aria-disabled=${isOff}
        @mousedown=${(event: Event) => this.isPinned && event.preventDefault()}
        @click=${act}
      >
        ${sign}
      </button>`;
    return html`<figure @focusout=${(event: FocusEvent) => this.onFocusOut(event)}>
      <figcaption>
        <span><strong>${breakable(title)}</strong> <span class="muted">${caption}</span></span>
        <span class="zoom">
          ${button("Pan left", "‹", () => this.pan(-0.5), !zoom.hasOlder)}
          ${button("Pan right", "›", () => this.pan(0.5), !zoom.hasNewer)}
          ${button("Zoom in", "+", () => this.zoomBy(0.5), false)}
          ${button("Zoom out", "−", () => this.zoomBy(2), !zoom.range)}
          ${button("Reset zoom", "↺", () => this.zoomBy(Infinity), !zoom.range)}
        </span>
      </figcaption>
      <div
        class="stage"
        @keydown=${(event: KeyboardEvent) => this.onKey(event)}
        @dblclick=${() => this.zoomBy(Infinity)}
      >
        <div
          class="canvas"
          tabindex="0"
          role="application"
          aria-label="Chart of ${title}. The arrow keys move between values; plus and minus zoom."
          @mousemove=${(event: MouseEvent) => this.onMove(event)}
          @mouseleave=${() => this.isPinned || this.release()}
          @click=${(event: MouseEvent) => this.onClick(event)}
          @touchstart=${{ handleEvent: (event: TouchEvent) => this.onGrip(event), passive: true }}
          @touchmove=${{ handleEvent: (event: TouchEvent) => this.onDrag(event), passive: true }}
          @touchend=${(event: TouchEvent) => this.onGrip(event)}
          @touchcancel=${() => (this.touch = undefined)}
        ></div>
        <div aria-live="polite">${this.spot ? this.tooltip(this.spot) : nothing}</div>
      </div>
      ${lines.length > 1 ? html`<div class="legend">${lines.map((line) => this.legendEntry(line))}</div>` : nothing}
    </figure>`;
  }

  protected override updated(changed: PropertyValues): void {
    const box = this.querySelector<HTMLElement>(".canvas");
    if (!box || !this.isConnected) return;
    const isStale = !this.plot || changed.has("spec") || changed.has("palette");
    if (isStale) {
      this.plot?.destroy();
      this.plot = new Plot(box, this.spec, this.shownLines, this.palette, (range) => {
        this.release();
        this.spec.onZoom(new Zoom(this.xs, range).range);
      });
    }
    if (!isStale && !changed.has("touch")) return;
    // Charts on common axes show the very same range, whatever dots they have in it.
    this.plot?.show(this.spec.ranges ? this.wantedRange : this.zoom.range);
    if (this.spot) this.requestUpdate();
  }

  private get wantedRange(): Range | undefined {
    return (this.touch ?? this.spec).zoom;
  }

  private get zoom(): Zoom {
    return new Zoom(this.xs, this.wantedRange);
  }

  private get shownLines(): Line[] {
    // A lone line has no legend to bring it back with.
    const { lines, isHidden } = this.spec;
    return lines.filter(({ key }) => lines.length === 1 || !isHidden(key));
  }

  private legendEntry({ label, key, pen }: Line): TemplateResult {
    return html`<button
      aria-pressed=${!this.spec.isHidden(key)}
      @click=${() => this.spec.toggle(key)}
    >
      ${swatch(penOf(pen, this.palette))}${breakable(label)}
    </button>`;
  }

  private tooltip({ line, dot }: Spot): TemplateResult {
    const [x, y] = this.plot?.position(dot) ?? [0, 0];
    const { unit } = this.spec;
    const flags = line.flags?.filter(({ to }) => to === dot) ?? [];
    const pen = penOf(line.pen, this.palette);
    const side = `${x > this.clientWidth / 2 ? "left" : "right"} ${y > 110 ? "above" : "below"}`;
    return html`<div
      class="spot"
      style=${styleMap({ "--x": `${x}px`, "--y": `${y}px`, "--pen": pen.colour })}
    >
      <div class="tooltip ${side} ${this.isPinned ? "pinned" : ""}" tabindex="-1">
        <div>${swatch(pen)}${breakable(line.label)}</div>
        <div>
          <strong>${quantity(dot.y, unit, 4)}</strong>
          ${
            dot.low < dot.high
              ? html`<span class="muted"
                  >${quantity(dot.low, unit)} to ${quantity(dot.high, unit)}</span
                >`
              : nothing
          }
        </div>
        ${flags.map(
          ({ text, cause }) =>
            html`<div>${text}</div>
              ${cause}`,
        )}
        ${flags.some(({ cause }) => cause) ? nothing : this.spec.describe(dot)}
        ${this.isPinned ? nothing : html`<div class="muted hint">Click to keep this open</div>`}
      </div>
    </div>`;
  }

  private release(): void {
    this.spot = undefined;
    this.isPinned = false;
  }

  private spotNear({ clientX, clientY, currentTarget }: MouseEvent): Spot | undefined {
    const { plot } = this;
    if (!plot) return undefined;
    const { left, top } = (currentTarget as Element).getBoundingClientRect();
    const offset = (dot: Dot): Range => {
      const [x, y] = plot.position(dot);
      return [Math.abs(left + x - clientX), Math.abs(top + y - clientY)];
    };
    const spots = this.shownLines.flatMap((line) => {
      const dot = nearest(plot.visibleDots(line), (one) => offset(one)[0]);
      return dot ? [{ line, dot }] : [];
    });
    return nearest(spots, ({ dot }) => Math.hypot(...offset(dot)));
  }

  private onMove(event: MouseEvent): void {
    if (!this.isPinned) this.spot = event.buttons ? undefined : this.spotNear(event);
  }

  private onClick(event: MouseEvent): void {
    const spot = this.spotNear(event);
    this.isPinned = !this.isPinned || spot?.dot !== this.spot?.dot;
    this.spot = spot;
  }

  /** A finger came down or was lifted. */
  private onGrip(event: TouchEvent): void {
    const zoom = this.wantedRange;
    const follow = followFingers(
      event,
      this.zoom,
      (this.querySelector(".u-over") ?? this).getBoundingClientRect(),
    );
    this.touch = event.touches.length ? { follow, zoom } : undefined;
    if (!this.touch && String(zoom) !== String(this.spec.zoom)) this.spec.onZoom(zoom);
  }

  private onDrag(event: TouchEvent): void {
    if (!this.touch) return;
    this.touch = { ...this.touch, zoom: this.touch.follow(event) };
    this.release();
  }

  private onFocusOut({ currentTarget, relatedTarget }: FocusEvent): void {
    if (!(currentTarget as Element).contains(relatedTarget as Node | null)) this.release();
  }

  private onKey(event: KeyboardEvent): void {
    const actions: Partial<Record<string, () => void>> = {
      ArrowLeft: () => this.step(-1, 0),
      ArrowRight: () => this.step(1, 0),
      ArrowUp: () => this.step(0, -1),
      ArrowDown: () => this.step(0, 1),
      Home: () => this.step(-Infinity, 0),
      End: () => this.step(Infinity, 0),
      "+": () => this.zoomBy(0.5),
      "-": () => this.zoomBy(2),
      "0": () => this.zoomBy(Infinity),
      Escape: () => this.release(),
    };
    const action = actions[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  }

  /** The first press lands on the newest value. */
  private step(along: number, across: number): void {
    const { spot, plot, shownLines } = this;
    const line = shownLines.at(
      spot ? (shownLines.indexOf(spot.line) + across) % shownLines.length : 0,
    );
    if (!line || !plot) return;
    const from = spot ? nearest(line.dots, ({ x }) => Math.abs(x - spot.dot.x)) : undefined;
    const index = from ? line.dots.indexOf(from) + along : along === -Infinity ? 0 : Infinity;
    const dot = line.dots[Math.min(Math.max(index, 0), line.dots.length - 1)];
    if (!dot) return;
    this.spot = { line, dot };
    this.isPinned = true;
    if (!plot.visibleDots(line).includes(dot)) this.zoomBy(1);
  }

  /** Around the pinned value, or else the newest ones. */
  private zoomBy(factor: number): void {
    this.spec.onZoom(this.zoom.scaled(factor, this.spot?.dot.x));
  }

  private pan(share: number): void {
    this.release();
    this.spec.onZoom(this.zoom.moved(share));
  }
}
