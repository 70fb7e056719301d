import { html, nothing, type TemplateResult } from "lit";
import { familyId, statistics } from "./data/report";
import { choosing, type Facet, facets, isChosen, valuesOf } from "./facets";
import { metricTitle } from "./format";
import { groups } from "./lists";
import type { Scene } from "./scene";
import { type SettingName, type Settings, views } from "./settings";
import { chosenAxis, usefulAxes } from "./views/run-axis";
import { chip, type Choice, labelledSelect, searchField } from "./widgets";

type Shown = TemplateResult | typeof nothing;

function capitalized(word: string): string {
  return word.charAt(0).toUpperCase() + word.slice(1);
}

function wordChoices(words: readonly string[]): Choice[] {
  return words.map((value) => ({ value, text: capitalized(value) }));
}

/** Where the search and the list would filter each other to nothing, the one just used wins. */
function withRoomFor(scene: Scene, name: SettingName, value: string): Settings {
  const change = { [name]: value };
  if (name !== "benchmark" && name !== "search") return change;
  const other = name === "search" ? "benchmark" : "search";
  const clashes = !scene.finds({ ...scene.settings, ...change }) && scene.finds(change);
  return clashes && !scene.host.hides(other) ? { ...change, [other]: "" } : change;
}

/** A value that none of the choices has, such as a glob, is added to them. */
export function dropdown(
  scene: Scene,
  name: SettingName,
  title: string,
  choices: Choice[],
  current = scene.settings[name] ?? "",
): Shown {
  if (scene.host.hides(name)) return nothing;
  const isListed = choices.some(({ value }) => value === current);
  const all = isListed ? choices : [{ value: current, text: current }, ...choices];
  return labelledSelect(name, title, all, current, (value) =>
    scene.host.change(withRoomFor(scene, name, value)),
  );
}

function benchmarkDropdown(scene: Scene): Shown {
  const indexes = [...scene.report.benchmarks.keys()];
  const choices = groups(indexes, (index) => familyId(scene.benchmark(index))).flatMap((family) => {
    const value = familyId(scene.benchmark(family[0]));
    const indent = family.length > 1 ? "\u2003" : "";
    const members = family
      .map((index) => ({ value: scene.benchmark(index).id, text: indent + scene.nameOf(index) }))
      .filter((member) => !indent || member.value !== value);
    return indent ? [{ value, text: `${scene.familyOf(family[0])} (all)` }, ...members] : members;
  });
  return dropdown(scene, "benchmark", "Benchmark", [{ value: "", text: "All" }, ...choices]);
}

function searchBox(scene: Scene): Shown {
  const { host, settings, view } = scene;
  if (host.hides("search") || (host.hides("benchmark") && view !== "overview")) return nothing;
  return searchField("search", "Search benchmarks", settings.search ?? "", (search) =>
    host.change(withRoomFor(scene, "search", search)),
  );
}

function metricDropdown(scene: Scene): Shown {
  const { metric, report } = scene;
  const choices = report.measures.flatMap(({ name: measure }) =>
    statistics
      .filter((one) => one !== "ops" || measure.endsWith("time"))
      .map((statistic) => ({
        value: `${measure}.${statistic}`,
        text: metricTitle({ measure, statistic }),
      })),
  );
  return dropdown(scene, "metric", "Metric", choices, `${metric.measure}.${metric.statistic}`);
}

function togglePanel(scene: Scene, facet: Facet): Shown {
  const all = valuesOf(facet, scene.report.contexts);
  const chosen = all.filter((value) => isChosen(facet, value, scene.settings));
  // The metric already chooses between a machine's times and Valgrind's counts.
  const machines = scene.report.contexts.filter(
    ({ machine }) => !machine?.startsWith("Valgrind ("),
  );
  const hasNoChoice = valuesOf(facet, machines).length === 1 && chosen.length === all.length;
  if (hasNoChoice || facet.names.some((name) => scene.host.hides(name))) return nothing;
  const toggle = (value: string): void => {
    const next = all.filter((one) => chosen.includes(one) !== (one === value));
    scene.host.change(choosing(facet, next, all));
  };
  return html`<fieldset>
    <legend>${facet.title}</legend>
    ${all.map((value) => chip(value, chosen.includes(value), () => toggle(value)))}
  </fieldset>`;
}

export function controls(scene: Scene): TemplateResult {
  const hasCharts = scene.view === "trend" || scene.view === "scaling";
  const scales = [{ value: "", text: "Automatic" }, ...wordChoices(["linear", "log"])];
  return html`<div class="controls">
      ${searchBox(scene)} ${benchmarkDropdown(scene)} ${metricDropdown(scene)}
      ${
        scene.view === "trend" && scene.report.runs.length > 1
          ? dropdown(
              scene,
              "x-axis",
              "X axis",
              wordChoices(usefulAxes(scene.report)),
              chosenAxis(scene),
            )
          : nothing
      }
      ${hasCharts ? dropdown(scene, "scale", "Scale", scales) : nothing}
      ${scene.isSynthetic ? html`<span class="tag">Synthetic data</span>` : nothing}
    </div>
    <div class="controls panels">${facets.map((facet) => togglePanel(scene, facet))}</div>`;
}

export function tabs(scene: Scene): Shown {
  if (scene.host.hides("view")) return nothing;
  return html`<div class="tabs" role="group" aria-label="View">
    ${views.map(
      (view) =>
        html`<button
          aria-pressed=${view === scene.view}
          @click=${() => scene.host.change({ view })}
        >
          ${capitalized(view)}
        </button>`,
    )}
  </div>`;
}
