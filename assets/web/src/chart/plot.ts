import uPlot from "uplot";
import { item } from "../data/report";
import { axisLabels } from "../format";
import { distinct, extent, groups } from "../lists";
import type { Palette } from "../theme";
import { drawFlags, flagRoom } from "./flags";
import { penOf } from "./pens";
import { Scale } from "./scale";
import type { ChartSpec, Dot, Line, Range } from "./spec";
import { xAxisOptions } from "./x-axis";

/** The canvas of a chart: uPlot draws the axes and lines, and this the bands, fits and markers. */
export class Plot {
  private readonly xScale: Scale;
  private readonly yScale: Scale;
  private readonly wholeRange: Range;
  private range: Range;
  private readonly plot: uPlot;

  constructor(
    private readonly box: HTMLElement,
    spec: ChartSpec,
    private readonly lines: Line[],
    private readonly palette: Palette,
    onDrag: (range: Range) => void,
  ) {
    const dots = (lines.length ? lines : spec.lines).flatMap((line) => line.dots);
    const xs = distinct(dots.map(({ x }) => x)).sort((a, b) => a - b);
    const xWish = spec.axis.kind === "number" ? spec.scale : "linear";
    this.xScale = Scale.forSizes(xs, xWish);
    this.yScale = Scale.suiting(...extent(dots.map(({ y }) => y)), spec.scale, spec.unit);
    const places = xs.map((x) => this.xScale.place(x));
    const [first, last] = extent(places);
    const room = (last - first) * 0.02 || (spec.axis.kind === "time" ? 86_400 : 1);
    this.range = this.wholeRange = spec.ranges?.x ?? [first - room, last + room];
    const columns = lines.map((line) => {
      let next = 0;
      return xs.map((x) =>
        line.dots[next]?.x === x ? this.yScale.place(item(line.dots, next++).y) : null,
      );
    });
    const options: uPlot.Options = {
      width: box.clientWidth,
      height: box.clientHeight,
      padding: [spec.lines.some(({ flags }) => flags?.length) ? flagRoom + 4 : 8, 28, 0, 0],
      legend: { show: false },
      tzDate: (seconds) => uPlot.tzDate(new Date(seconds * 1000), "Etc/UTC"),
      cursor: {
        x: false,
        y: false,
        points: { show: false },
        drag: { setScale: false, dist: 6 },
        bind: { dblclick: () => null },
      },
      scales: {
        x: { time: spec.axis.kind === "time", min: this.range[0], max: this.range[1] },
        y: { range: () => spec.ranges?.y ?? this.yRange() },
      },
      axes: this.axes(spec, places),
      series: [{}, ...lines.map((line) => this.seriesOptions(line))],
      hooks: {
        drawAxes: [
          (plot) => this.drawShading(plot, spec.shaded ?? []),
          (plot) => this.drawEach(plot, (line) => this.drawBand(plot, line)),
        ],
        draw: [
          (plot) => this.drawEach(plot, (line) => this.drawMarks(plot, line)),
          (plot) => drawFlags(plot, lines, palette, ({ x, y }) => this.pixel(plot, x, y)),
        ],
        setSelect: [
          (plot) => {
            const { left, width } = plot.select;
            const xAt = (pixel: number): number => this.xScale.value(plot.posToVal(pixel, "x"));
            if (width > 0) onDrag([xAt(left), xAt(left + width)]);
            plot.setSelect({ left: 0, top: 0, width: 0, height: 0 }, false);
          },
        ],
      },
    };
    this.plot = new uPlot(options, [places, ...columns], box);
  }

  /** The dots from one x to another, or all. */
  show(zoom: Range | undefined): void {
    const [from = 0, to = 0] = zoom?.map((x) => this.xScale.place(x)) ?? [];
    const room = 0.02 * (to - from);
    const range: Range = zoom ? [from - room, to + room] : this.wholeRange;
    if (range === this.range) return;
    this.range = range;
    this.plot.batch(() => this.plot.setScale("x", { min: range[0], max: range[1] }));
  }

  fitToBox(): void {
    const { clientWidth: width, clientHeight: height } = this.box;
    if (width && (width !== this.plot.width || height !== this.plot.height)) {
      this.plot.setSize({ width, height });
    }
  }

  destroy(): void {
    this.plot.destroy();
  }

  /** In CSS pixels from the box's corner. */
  position({ x, y }: Dot): Range {
    return this.pixel(this.plot, x, y).map((pixels) => pixels / devicePixelRatio) as Range;
  }

  visibleDots(line: Line): Dot[] {
    const [min, max] = this.range;
    return line.dots.filter(({ x }) => this.xScale.place(x) >= min && this.xScale.place(x) <= max);
  }

  private pixel(plot: uPlot, x: number, y: number): Range {
    const top = plot.valToPos(this.yScale.place(y), "y", true);
    return [plot.valToPos(this.xScale.place(x), "x", true), Math.min(Math.max(top, -1e4), 1e4)];
  }

  /** One wild sample must not flatten the lines, so the bands get limited room. */
  private yRange(): Range {
    const visible = this.lines.flatMap((line) => this.visibleDots(line));
    const dots = visible.length ? visible : this.lines.flatMap((line) => line.dots);
    if (!dots.length) return [0, 1];
    const [least, most] = extent(dots.map(({ y }) => this.yScale.place(y)));
    const [floor, ceiling] = this.yScale.padded(least, most);
    const reach = (ceiling - floor) / 2;
    return this.yScale.padded(
      Math.max(this.yScale.place(extent(dots.map(({ low }) => low))[0]), least - reach),
      Math.min(this.yScale.place(extent(dots.map(({ high }) => high))[1]), most + reach),
    );
  }

  private axes(spec: ChartSpec, places: number[]): uPlot.Axis[] {
    const { text, grid, font } = this.palette;
    const shared = { stroke: text, font: `11px ${font}`, labelFont: `600 12px ${font}` };
    return [
      {
        ...shared,
        ...xAxisOptions(spec.axis, this.xScale, places),
        grid: { show: false },
        ticks: { stroke: grid, width: 1, size: 5 },
        border: { show: true, stroke: grid, width: 1 },
      },
      {
        ...shared,
        grid: { stroke: grid, width: 1 },
        ticks: { show: false },
        splits: (_plot, _axis, from, to) => this.yScale.ticks(from, to, 6),
        values: (_plot, ticks) =>
          axisLabels(
            ticks.map((tick) => this.yScale.value(tick)),
            spec.unit,
            this.yScale.isLog,
          ),
        size: (_plot, labels: string[] | null) =>
          14 + 6.4 * Math.max(5, ...(labels ?? []).map((label) => label.length)),
      },
    ];
  }

  private seriesOptions(line: Line): uPlot.Series {
    const { colour, dash } = penOf(line.pen, this.palette);
    return {
      stroke: colour,
      // Without a GPU, a line of one pixel is drawn many times faster.
      width: this.isDense(line) ? 1 : 1.5,
      dash: dash.map((length) => length * devicePixelRatio),
      spanGaps: true,
      points: { show: false },
    };
  }

  private drawEach({ ctx, bbox }: uPlot, draw: (line: Line) => void): void {
    for (const line of this.lines) {
      ctx.save();
      ctx.beginPath();
      ctx.rect(bbox.left, bbox.top, bbox.width, bbox.height);
      ctx.clip();
      ctx.fillStyle = ctx.strokeStyle = penOf(line.pen, this.palette).colour;
      ctx.setLineDash([]);
      ctx.beginPath();
      draw(line);
      ctx.restore();
    }
  }

  private isDense(line: Line): boolean {
    return this.visibleDots(line).length * 7 > this.box.clientWidth;
  }

  /** One path, so that overlaps are no darker. The briefest range still gets a pixel. */
  private drawShading(plot: uPlot, ranges: Range[]): void {
    const { ctx, bbox } = plot;
    const [min, max] = this.range;
    const pixelOf = (place: number): number => Math.round(plot.valToPos(place, "x", true));
    ctx.save();
    ctx.beginPath();
    for (const [from, to] of ranges) {
      if (to < min || from > max) continue;
      const left = pixelOf(Math.max(from, min));
      ctx.rect(left, bbox.top, pixelOf(Math.min(to, max)) - left || 1, bbox.height);
    }
    ctx.globalAlpha = 0.18;
    ctx.fillStyle = this.palette.accent;
    ctx.fill();
    ctx.restore();
  }

  private drawBand(plot: uPlot, line: Line): void {
    const { ctx } = plot;
    ctx.globalAlpha = 0.16;
    if (!this.isDense(line)) {
      for (const { x, high } of line.dots) ctx.lineTo(...this.pixel(plot, x, high));
      for (const { x, low } of [...line.dots].reverse()) ctx.lineTo(...this.pixel(plot, x, low));
      ctx.fill();
      return;
    }
    // A jagged outline is slow to fill, so dense dots get narrow columns.
    const step = Math.round(3 * devicePixelRatio);
    const columnOf = ({ x }: Dot): number =>
      step * Math.round(plot.valToPos(this.xScale.place(x), "x", true) / step);
    const columns = groups(this.visibleDots(line), columnOf);
    columns.forEach((dots, i) => {
      const [{ x }] = dots;
      const left = columnOf(dots[0]);
      const next = columns[i + 1];
      const top = Math.round(this.pixel(plot, x, extent(dots.map(({ high }) => high))[1])[1]);
      const bottom = Math.round(this.pixel(plot, x, extent(dots.map(({ low }) => low))[0])[1]);
      ctx.fillRect(
        left - (step >> 1),
        top,
        Math.min(next ? columnOf(next[0]) - left : step, 4 * step),
        bottom - top,
      );
    });
  }

  private drawCurve(plot: uPlot, dots: Dot[], curve: (x: number) => number): void {
    const [from, to] = extent(
      dots.filter(({ x }) => x || !this.xScale.isLog).map(({ x }) => this.xScale.place(x)),
    );
    for (let i = 0; i <= 60; i++) {
      const x = this.xScale.value(from + ((to - from) * i) / 60);
      plot.ctx.lineTo(...this.pixel(plot, x, curve(x)));
    }
    plot.ctx.setLineDash([1.5 * devicePixelRatio, 4 * devicePixelRatio]);
    plot.ctx.lineWidth = 2.5 * devicePixelRatio;
    plot.ctx.stroke();
    plot.ctx.setLineDash([]);
  }

  private drawMarks(plot: uPlot, line: Line): void {
    const { ctx } = plot;
    if (line.curve) this.drawCurve(plot, line.dots, line.curve);
    const { marker, fill } = penOf(line.pen, this.palette);
    const shape = new Path2D(marker);
    const dots = this.visibleDots(line);
    const gap = plot.bbox.width / devicePixelRatio / dots.length;
    // Where they would crowd, a few markers still tell the lines apart.
    const stride = gap >= 24 ? 1 : this.lines.length > 1 ? Math.ceil(90 / gap) : Infinity;
    ctx.fillStyle = fill;
    ctx.lineWidth = 1.2;
    for (let i = dots.length - 1; i >= 0; i -= stride) {
      const { x, y } = item(dots, i);
      ctx.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, ...this.pixel(plot, x, y));
      ctx.fill(shape);
      ctx.stroke(shape);
    }
  }
}
