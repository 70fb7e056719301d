import flamegraph from "d3-flame-graph";
import { select } from "d3-selection";
import { percent, quantity } from "../format";
import type { Frame } from "./data";

/** The side whose costs give the widths. What the other alone has does not show. */
export type Width = "base" | "head";

interface Bar extends Frame {
  value: number;
  children: Bar[];
}

function barOf(frame: Frame, width: Width): Bar {
  const children = frame.children.map((child) => barOf(child, width));
  return { ...frame, value: frame[width], children: children.filter(({ value }) => value > 0) };
}

function largestChange({ base, head, children }: Frame): number {
  return Math.max(Math.abs(head - base), ...children.map(largestChange));
}

/** Without a width it is a plain profile, in one colour. */
export function drawFlameGraph(
  element: HTMLElement,
  root: Frame,
  unit: string,
  width?: Width,
): void {
  // A change of a few samples must not get the full colour.
  const scale = Math.max(largestChange(root), 0.005 * root.head);
  const colour = ({ base, head }: Frame): string => {
    if (!width) return "hsl(35 90% 75%)";
    const strength = Math.sqrt(Math.abs(head - base) / scale);
    return `hsl(${head > base ? 5 : 215} ${85 * Math.min(1, 3 * strength)}% ${88 - 22 * strength}%)`;
  };
  const figures = ({ base, head }: Frame): string =>
    width
      ? `${quantity(base, unit)} → ${quantity(head, unit)}, ${percent(head / base - 1)}`
      : quantity(head, unit);
  // The element has no size until it is in the page.
  queueMicrotask(() => {
    const chart = flamegraph<Bar>()
      .width(element.clientWidth)
      .cellHeight(22)
      .minFrameSize(1)
      .inverted(true)
      .transitionDuration(0)
      .getName(({ data }) => data.label)
      .setLabelHandler(({ data }) => `${data.name}\n${figures(data)}`)
      .setColorMapper(({ data }) => colour(data));
    element.replaceChildren();
    select(element)
      .datum(barOf(root, width ?? "head"))
      .call(chart);
  });
}
