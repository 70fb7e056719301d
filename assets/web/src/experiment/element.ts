import { html, nothing, type TemplateResult, unsafeCSS } from "lit";
import style from "../styles/experiment.css";
import { ThemedElement } from "../themed-element";
import { chip, labelledSelect } from "../widgets";
import type { Experiment } from "./data";
import { memoryCharts, type MemoryChoice } from "./memory";
import { runList } from "./runs";
import { phasesTable, totalsTable } from "./tables";

const overlap =
  "The whole container's charge includes its anonymous and shared memory, and the page cache: do not add the lines.";

function failure(text: string): TemplateResult {
  return html`<p class="notice broken message" role="alert">${text}</p>`;
}

/** `<benched-experiment>`. Its data is the JSON in its child script. */
export class BenchedExperiment extends ThemedElement {
  static override styles = [...ThemedElement.styles, unsafeCSS(style)];

  private experiment: Experiment | undefined;
  private choice: MemoryChoice = { phase: "", round: 0, hasCgroup: false, hidden: [] };

  protected override render(): TemplateResult {
    try {
      this.experiment ??= JSON.parse(this.querySelector("script")?.text ?? "") as Experiment;
      return this.frame(this.page(this.experiment));
    } catch (error) {
      return this.frame(failure(`The experiment cannot be shown: ${String(error)}`));
    }
  }

  protected override updated(): void {
    super.updated();
    this.setAttribute("aria-busy", "false");
  }

  private choose(change: Partial<MemoryChoice>): void {
    Object.assign(this.choice, change);
    this.requestUpdate();
  }

  private page(experiment: Experiment): TemplateResult {
    const { runs } = experiment;
    const parts = [
      runs.length ? runList(runs) : html`<p>There are no runs.</p>`,
      totalsTable(runs),
      phasesTable(experiment, this.choice.phase, (phase) => this.choose({ phase })),
      this.memory(experiment),
    ];
    return html`${experiment.failure && failure(`The experiment stopped: ${experiment.failure}`)}
      ${experiment.warnings.map((text) => html`<p class="remark message">Warning: ${text}</p>`)}
      <div class="bar">
        <h2>Runs</h2>
        ${this.themeButton()}
      </div>
      <div class="view">${parts}</div>`;
  }

  private memory({ runs, phases }: Experiment): TemplateResult | typeof nothing {
    const { phase, round, hasCgroup } = this.choice;
    const count = Math.max(0, ...runs.map(({ rounds }) => rounds.length));
    if (!count) return nothing;
    const phaseChoices = ["", ...phases].map((value) => ({ value, text: value || "None" }));
    const numbers = Array.from({ length: count }, (_, i) => String(i + 1));
    const controls = [
      phases.length &&
        labelledSelect("phase", "Phase", phaseChoices, phase, (name) =>
          this.choose({ phase: name }),
        ),
      count > 1 &&
        labelledSelect(
          "round",
          "Round",
          numbers.map((value) => ({ value, text: value })),
          String(round + 1),
          (value) => this.choose({ round: Number(value) - 1 }),
        ),
      runs.some(({ rounds }) =>
        rounds.some(({ memory }) => memory.cgroup_current?.values.length),
      ) && chip("cgroup charge", hasCgroup, () => this.choose({ hasCgroup: !hasCgroup })),
    ];
    const shading = phase && `Shaded wherever a worker was in ${phase}.`;
    return html`<h2>Memory</h2>
      <p class="muted" role="status">
        Over elapsed time, on common axes.
        ${runs.some(({ container }) => container) ? overlap : nothing} ${shading}
      </p>
      <div class="controls">${controls.filter(Boolean)}</div>
      ${memoryCharts(runs, this.choice, this.palette, (change) => this.choose(change))}`;
  }
}
