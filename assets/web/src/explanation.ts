// The page of `benched explain`: one benchmark at a time, as a flame graph and a table.
import { html, nothing, render, type TemplateResult } from "lit";
import { keyed } from "lit/directives/keyed.js";
import { ref } from "lit/directives/ref.js";
import type { Benchmark, Difference, FunctionRow, Sides } from "./explanation/data";
import { drawFlameGraph, type Width } from "./explanation/flame-graph";
import { percent, quantity } from "./format";
import styles from "./styles/explanation.css";

const mostRows = 30;
const { benchmarks } = JSON.parse(document.getElementById("data")?.textContent ?? "") as {
  benchmarks: Benchmark[];
};
const state = { chosen: 0, width: "head" as Width };

function signed(value: number, unit: string): string {
  return value === 0 ? "0" : (value > 0 ? "+" : "−") + quantity(Math.abs(value), unit);
}

function both({ base, head }: Sides): string {
  if (!base && !head) return "";
  return (base === null || base === head ? "" : `${quantity(base, "")} → `) + quantity(head, "");
}

function row(one: FunctionRow, unit: string): TemplateResult {
  const change = one.head - (one.base ?? 0);
  const inclusive = one.inclusive.head - (one.inclusive.base ?? 0);
  const direction = change > 0 ? "more" : "less";
  return html`<tr>
    <th scope="row">
      <code title=${one.name}>${one.label}</code>
      <small>${[one.source?.split("/").at(-1), one.remark].filter(Boolean).join(", ")}</small>
    </th>
    ${
      one.base === null
        ? html`<td>${quantity(one.head, unit)}</td>
            <td>${quantity(inclusive, unit)}</td>`
        : html`<td class=${change === 0 ? "" : direction}>${signed(change, unit)}</td>
            <td>${signed(inclusive, unit)}</td>
            <td>${quantity(one.base, unit)}</td>
            <td>${quantity(one.head, unit)}</td>`
    }
    <td>${both(one.calls)}</td>
    <td>${both(one.allocations)}</td>
  </tr>`;
}

function section(title: string, difference: Difference): TemplateResult {
  const { base, head, functions, flame } = difference;
  const unit = difference.unit === "s" ? "s" : "";
  const columns =
    base === null ? ["Own", "Inclusive"] : ["Own change", "Inclusive change", "Base", "Head"];
  const draw = (element?: Element): void => {
    if (element instanceof HTMLElement)
      drawFlameGraph(element, flame, unit, base === null ? undefined : state.width);
  };
  const total =
    base === null || base === head
      ? quantity(head, unit)
      : `${quantity(base, unit)} → ${quantity(head, unit)}, ${percent(head / base - 1)}`;
  return html`<section>
    <h2>${title}: ${total}</h2>
    ${keyed(`${state.chosen} ${state.width} ${innerWidth}`, html`<div class="flame" ${ref(draw)}></div>`)}
    <div class="scroller" tabindex="0" role="region" aria-label="${title}, by function">
      <table>
        <thead>
          <tr>
            ${["Function", ...columns, "Calls", "Allocations"].map((name) => html`<th scope="col">${name}</th>`)}
          </tr>
        </thead>
        <tbody>
          ${functions.slice(0, mostRows).map((one) => row(one, unit))}
        </tbody>
      </table>
    </div>
  </section>`;
}

function choice(label: string, options: string[], choose: (index: number) => void): TemplateResult {
  const onChange = ({ target }: Event): void => {
    choose((target as HTMLSelectElement).selectedIndex);
    show();
  };
  return html`<label
    >${label}
    <select @change=${onChange}>
      ${options.map((text) => html`<option>${text}</option>`)}
    </select>
  </label>`;
}

function show(): void {
  const benchmark = benchmarks[state.chosen];
  const place = document.getElementById("explanation");
  if (!benchmark || !place) return;
  const hasBase = benchmarks.some(({ base }) => base !== null);
  const widths: Width[] = ["head", "base"];
  render(
    html`<div class="choices">
        ${choice(
          "Benchmark",
          benchmarks.map(({ id }) => id),
          (index) => (state.chosen = index),
        )}
        ${hasBase ? choice("Widths of", widths, (index) => (state.width = widths[index] ?? "head")) : nothing}
      </div>
      <p>
        Each bar is a function, above those that it calls. Click one to zoom.
        ${benchmark.base === null ? nothing : "Red ones cost more in head, and blue ones less."} A
        function's own cost includes that of the standard library functions that it calls.
      </p>
      ${benchmark.notes.map((note) => html`<p class="note">${note}</p>`)}
      ${benchmark.sampled ? section("Sampled time of an iteration", benchmark.sampled) : nothing}
      ${section("Instructions of an iteration", benchmark)}`,
    place,
  );
}

document.head.append(Object.assign(document.createElement("style"), { textContent: styles }));
addEventListener("resize", show);
show();
