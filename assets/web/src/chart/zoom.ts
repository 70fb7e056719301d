import { item } from "../data/report";
import type { Range } from "./spec";

/** A stretch of a chart's x values. It always has two of them, so that no chart is blank. */
export class Zoom {
  private readonly first: number;
  private readonly last: number;

  /** `xs` rise. Between two of them, a range gets its neighbours. */
  constructor(
    private readonly xs: number[],
    [from, to]: Range = [-Infinity, Infinity],
  ) {
    const first = xs.findLastIndex((x) => x < from) + 1;
    const last = xs.findLastIndex((x) => x <= to);
    this.first = first < last ? first : Math.max(Math.min(last, xs.length - 2), 0);
    this.last = first < last ? last : Math.min(this.first + 1, xs.length - 1);
  }

  /** Nothing where it is the whole. */
  get range(): Range | undefined {
    return this.rangeFrom(this.first, this.last - this.first);
  }

  get hasOlder(): boolean {
    return this.first > 0;
  }

  get hasNewer(): boolean {
    return this.last < this.xs.length - 1;
  }

  /** Around the value at `x`, or else keeping its right end. */
  scaled(factor: number, x?: number): Range | undefined {
    const span = this.spanTimes(factor);
    return this.rangeFrom(
      x === undefined ? this.last - span : this.xs.indexOf(x) - Math.ceil(span / 2),
      span,
    );
  }

  /** By a share of its width. */
  moved(share: number): Range | undefined {
    const span = this.last - this.first;
    return this.rangeFrom(this.first + Math.sign(share) * Math.round(Math.abs(share) * span), span);
  }

  /** Scaled, with what was at the share `from` of its width now at `to`. */
  dragged(from: number, to: number, factor: number): Range | undefined {
    const span = this.spanTimes(factor);
    return this.rangeFrom(
      this.first + Math.round(from * (this.last - this.first) - to * span),
      span,
    );
  }

  private spanTimes(factor: number): number {
    return Math.min(Math.max(Math.round((this.last - this.first) * factor), 1), this.xs.length - 1);
  }

  private rangeFrom(start: number, span: number): Range | undefined {
    if (span >= this.xs.length - 1) return undefined;
    const first = Math.min(Math.max(start, 0), this.xs.length - 1 - span);
    return [item(this.xs, first), item(this.xs, first + span)];
  }
}

function gripOf({ touches }: TouchEvent): { middle: number; spread: number } {
  const xs = Array.from(touches, ({ clientX }) => clientX);
  const [left, right] = [Math.min(...xs), Math.max(...xs)];
  return { middle: (left + right) / 2, spread: right - left + 20 };
}

/** One finger pans and two pinch. Returns what turns each later touch into a range. */
export function followFingers(
  start: TouchEvent,
  zoom: Zoom,
  { left, width }: DOMRect,
): (move: TouchEvent) => Range | undefined {
  const first = gripOf(start);
  return (move) => {
    const { middle, spread } = gripOf(move);
    return zoom.dragged(
      (first.middle - left) / width,
      (middle - left) / width,
      first.spread / spread,
    );
  };
}
