// The functions of one benchmark, with their times and counts. One of them is open, and shows its code.
import { html, nothing, type TemplateResult } from "lit";
import { quantity } from "../format";
import type { FunctionRow, Sides } from "./data";
import { hotCode } from "./hot-code";
import { choose, type View } from "./view";

const mostRows = 30;

type Column = [title: string, text: (one: FunctionRow) => string];

function signed(value: number, unit: string): string {
  return value === 0 ? "0" : (value > 0 ? "+" : "−") + quantity(Math.abs(value), unit);
}

const changeOf = (sides: Sides | null): number => (sides?.head ?? 0) - (sides?.base ?? 0);

function both({ base, head }: Sides): string {
  if (!base && !head) return "";
  return (
    (base === null || base === head ? "" : `${quantity(base, "")} → `) + quantity(head ?? 0, "")
  );
}

const timeColumns: Column[] = [
  ["Base", ({ time }) => (time ? quantity(time.base ?? 0, "s") : "")],
  ["Head", ({ time }) => (time ? quantity(time.head ?? 0, "s") : "")],
  ["Change", ({ time }) => (time ? signed(changeOf(time), "s") : "")],
  [
    "Noise",
    ({ time }) => (time?.interval ? `±${quantity(time.interval[1] - changeOf(time), "s")}` : ""),
  ],
];
const plainColumn: Column = ["Time", ({ time }) => (time ? quantity(time.head ?? 0, "s") : "")];
const countColumns: Column[] = [
  ["Instructions", both],
  ["Calls", ({ calls }) => both(calls)],
  ["Allocations", ({ allocations }) => both(allocations)],
];

function rowOf(one: FunctionRow, columns: Column[], { benchmark, open }: View): TemplateResult {
  const isOpen = one.key === open && one.code.length > 0;
  const name = html`<code title=${one.name}>${one.label}</code>`;
  const direction = changeOf(one.time) > 0 ? "more" : "less";
  const place = one.source?.split("/").at(-1) ?? one.local_to;
  return html`<tr>
      <th scope="row">
        ${
          one.code.length > 0
            ? html`<button
                aria-expanded=${isOpen}
                @click=${() => choose({ open: isOpen ? "" : one.key })}
              >
                ${name}
              </button>`
            : name
        }
        <small>${[place, one.remark].filter(Boolean).join(", ")}</small>
      </th>
      ${columns.map(
        ([title, text]) =>
          html`<td class=${title === "Change" && one.time?.blamed ? direction : ""}>
            ${text(one)}
          </td>`,
      )}
    </tr>
    ${
      isOpen
        ? html`<tr>
            <td class="opened" colspan=${columns.length + 1}>
              ${hotCode(one.code, benchmark.hasBase ? ["base", "head"] : ["head"])}
            </td>
          </tr>`
        : nothing
    }`;
}

export function functionTable(view: View): TemplateResult {
  const { functions, hasBase } = view.benchmark;
  const weight = ({ time }: FunctionRow): number =>
    time?.blamed ? Number.MAX_VALUE : Math.max(time?.base ?? 0, time?.head ?? 0);
  const sorted = [...functions].sort((one, other) => weight(other) - weight(one));
  const shown = sorted.filter(({ key }, index) => index < mostRows || key === view.open);
  const columns = [...(hasBase ? timeColumns : [plainColumn]), ...countColumns].filter(([, text]) =>
    shown.some((one) => text(one) !== ""),
  );
  return html`<div class="scroller" tabindex="0" role="region" aria-label="Functions">
    <table class="functions">
      <thead>
        <tr>
          <th scope="col">Function</th>
          ${columns.map(([title]) => html`<th scope="col">${title}</th>`)}
        </tr>
      </thead>
      <tbody>
        ${shown.map((one) => rowOf(one, columns, view))}
      </tbody>
    </table>
  </div>`;
}
