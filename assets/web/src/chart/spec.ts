import type { TemplateResult } from "lit";

export type Range = [number, number];

export interface Dot {
  x: number;
  y: number;
  low: number;
  high: number;
  run: number;
}

/** A step, or a drift from one dot to another. */
export interface Flag {
  /** The last dot at the old level, and the first at the new. */
  from: Dot;
  to: Dot;
  isDrift: boolean;
  label: string;
  /** Where labels collide, the largest stays. */
  size: number;
  /** For the tooltip of `to`. */
  text: string;
  /** Takes the place of the dot's own description, where another run brought the change. */
  cause?: TemplateResult | undefined;
}

export interface Line {
  label: string;
  /** The same in every chart and selection. */
  key: string;
  /** Which colour and marker it has. */
  pen: number;
  /** In the order of x, each x once. */
  dots: Dot[];
  flags?: Flag[];
  /** Drawn dotted beside it. */
  curve?: ((x: number) => number) | undefined;
}

export type XAxis =
  /** x counts slots from 0. */
  | { kind: "commit" | "version"; label: (slot: number) => string }
  /** x is in seconds since 1970. */
  | { kind: "time" }
  /** x is in seconds from a start. */
  | { kind: "elapsed" }
  | { kind: "number"; name: string };

export interface ChartSpec {
  title: string;
  caption: string;
  unit: string;
  axis: XAxis;
  scale: "linear" | "log" | undefined;
  lines: Line[];
  /** For charts on common, linear axes. Otherwise the ranges suit the lines. */
  ranges?: { x: Range; y: Range };
  /** Ranges of a linear x axis, which may overlap. */
  shaded?: Range[];
  /** The x of the first and the last dot to show. The chart asks its owner to change these two. */
  zoom: Range | undefined;
  onZoom: (zoom: Range | undefined) => void;
  isHidden: (key: string) => boolean;
  toggle: (key: string) => void;
  /** The tooltip's lines below the value. */
  describe: (dot: Dot) => TemplateResult;
}
