import type uPlot from "uplot";
import type { Palette } from "../theme";
import { penOf } from "./pens";
import type { Dot, Line } from "./spec";

/** In CSS pixels, above the lines. */
export const flagRoom = 16;

/** A rule for each step and a bracket for each drift, labelled where there is room. */
export function drawFlags(
  { ctx, bbox }: uPlot,
  lines: Line[],
  palette: Palette,
  pixelOf: (dot: Dot) => [number, number],
): void {
  const scale = devicePixelRatio;
  const taken: [number, number][] = [];
  ctx.save();
  ctx.font = `600 ${11 * scale}px ${palette.font}`;
  ctx.textAlign = "center";
  ctx.textBaseline = "bottom";
  ctx.lineWidth = scale;
  const flags = lines.flatMap(({ flags: own = [], pen }) => own.map((flag) => ({ ...flag, pen })));
  for (const { from, to, isDrift, label, pen } of flags.sort((a, b) => b.size - a.size)) {
    ctx.strokeStyle = penOf(pen, palette).colour;
    const [x, y] = pixelOf(to);
    if (x < bbox.left || x > bbox.left + bbox.width) continue;
    const start = isDrift ? Math.max(pixelOf(from)[0], bbox.left) : x;
    ctx.setLineDash([2 * scale, 3 * scale]);
    ctx.beginPath();
    ctx.moveTo(start, bbox.top + (isDrift ? 8 * scale : 0));
    ctx.lineTo(start, bbox.top);
    ctx.lineTo(x, bbox.top);
    ctx.lineTo(x, y);
    ctx.stroke();
    ctx.setLineDash([]);
    ctx.beginPath();
    ctx.arc(x, y, 5.5 * scale, 0, 2 * Math.PI);
    ctx.stroke();
    const reach = ctx.measureText(label).width / 2 + 3 * scale;
    const middle = (start + x) / 2;
    if (taken.some(([left, right]) => middle + reach > left && middle - reach < right)) continue;
    taken.push([middle - reach, middle + reach]);
    ctx.fillStyle = palette.text;
    ctx.fillText(label, middle, bbox.top - 2 * scale);
  }
  ctx.restore();
}
