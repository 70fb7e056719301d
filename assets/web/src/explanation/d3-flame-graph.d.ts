// The part of the package that is used here. It has no types of its own.
declare module "d3-flame-graph" {
  import type { Selection } from "d3-selection";

  interface FlameGraph<Data> {
    (selection: Selection<HTMLElement, Data, null, undefined>): void;
    width(pixels: number): this;
    cellHeight(pixels: number): this;
    minFrameSize(pixels: number): this;
    inverted(isInverted: boolean): this;
    transitionDuration(milliseconds: number): this;
    getName(name: (node: { data: Data }) => string): this;
    setLabelHandler(label: (node: { data: Data }) => string): this;
    setColorMapper(colour: (node: { data: Data }) => string): this;
  }

  export default function flamegraph<Data>(): FlameGraph<Data>;
}
