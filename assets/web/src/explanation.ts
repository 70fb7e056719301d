// The page of `benched explain`: one benchmark at a time, as a flame graph and a table.
import { html, nothing, render, type TemplateResult } from "lit";
import type { Benchmark, Measure } from "./explanation/data";
import { flameGraph } from "./explanation/flame-graph";
import { functionTable } from "./explanation/function-table";
import { choose, readView } from "./explanation/view";
import styles from "./styles/explanation.css";

const { benchmarks } = JSON.parse(document.getElementById("data")?.textContent ?? "") as {
  benchmarks: Benchmark[];
};

function choice(
  label: string,
  options: string[],
  chosen: string,
  onChoice: (option: string) => void,
): TemplateResult | typeof nothing {
  if (options.length < 2) return nothing;
  // A browser would otherwise restore its own idea of the choice after Back or a reload.
  return html`<label
    >${label}
    <select
      autocomplete="off"
      @change=${({ target }: Event) => onChoice((target as HTMLSelectElement).value)}
    >
      ${options.map((text) => html`<option value=${text} .selected=${text === chosen}>${text}</option>`)}
    </select>
  </label>`;
}

function show(): void {
  const view = readView(benchmarks);
  const place = document.getElementById("explanation");
  if (!view || !place) return;
  const { benchmark } = view;
  const measures = (["time", "instructions"] as Measure[]).filter((one) => benchmark[one]);
  const root = benchmark[view.measure];
  const wasOnGraph = document.activeElement?.closest(".flame");
  render(
    html`<div class="choices">
        ${choice(
          "Benchmark",
          benchmarks.map(({ id }) => id),
          benchmark.id,
          (id) => choose({ benchmark: id, zoom: [], open: [] }),
        )}
        ${choice("Bars of", measures, view.measure, (measure) => choose({ measure, zoom: [] }))}
        ${choice("Widths of", benchmark.hasBase ? ["head", "base"] : [], view.width, (width) => choose({ width }))}
      </div>
      <h2>${benchmark.id}</h2>
      ${benchmark.totals.map((line) => html`<div>${line}</div>`)}
      ${benchmark.notes.map((note) => html`<p class="note">${note}</p>`)}
      ${root ? flameGraph(root, view) : nothing}
      <p>
        <small>
          Each bar is a function, above those that it calls. Choose one to zoom.
          ${benchmark.hasBase ? "Red ones cost more in head, and blue ones less." : nothing} In the
          table, a function's cost includes the standard library functions that it calls.
        </small>
      </p>
      ${functionTable(view)}`,
    place,
  );
  // The bar that had the focus is somewhere else after a zoom.
  if (wasOnGraph) place.querySelector<HTMLElement>('.bar[aria-current="true"]')?.focus();
}

document.head.append(Object.assign(document.createElement("style"), { textContent: styles }));
addEventListener("hashchange", show);
show();
