// A function's instructions, base beside head, under the lines of source that they come from.
import { html, nothing, type TemplateResult } from "lit";
import { styleMap } from "lit/directives/style-map.js";
import type { CodeRow, Instruction, Side } from "./data";

/** The sign and the class of each side's instruction. */
function marksOf({ base, head }: CodeRow): Record<Side, [string, string]> {
  if (base?.text === head?.text) return { base: ["", ""], head: ["", ""] };
  if (base && head) return { base: ["~", "altered"], head: ["~", "altered"] };
  return { base: ["−", "removed"], head: ["+", "added"] };
}

function instructionCells(
  one: Instruction | null,
  [sign, kind]: string[],
  hottest: number,
): TemplateResult {
  if (!one)
    return html`<td></td>
      <td></td>`;
  return html`<td class="share" style=${styleMap({ "--heat": `${(100 * one.share) / hottest}%` })}>
      ${one.share >= 0.0005 ? `${(100 * one.share).toFixed(1)}%` : ""}
    </td>
    <td class="instruction ${kind}"><span class="sign">${sign}</span>${one.text}</td>`;
}

export function hotCode(rows: CodeRow[], sides: Side[]): TemplateResult {
  const hottest = Math.max(...rows.flatMap((row) => sides.map((side) => row[side]?.share ?? 0)));
  const lastPlace = { base: "", head: "" };
  const sourceOf = (one: Instruction | null, side: Side): string => {
    if (!one) return "";
    const isNew = one.place !== lastPlace[side];
    lastPlace[side] = one.place;
    const line = isNew ? `${one.place.split("/").at(-1) ?? ""}  ${one.source}` : "";
    return `${one.followsGap ? "⋯ " : ""}${line}`.trim();
  };
  const lines = rows.map((row) => {
    const sources = sides.map((side) => sourceOf(row[side], side));
    const marks = marksOf(sides.length > 1 ? row : { base: row.head, head: row.head });
    return html`${
        sources.some(Boolean)
          ? html`<tr class="source">
              ${sources.map(
                (text) =>
                  html`<td></td>
                    <td>${text}</td>`,
              )}
            </tr>`
          : nothing
      }
      <tr>
        ${sides.map((side) => instructionCells(row[side], marks[side], hottest))}
      </tr>`;
  });
  return html`<table class="code">
    <caption>
      Shares are of one iteration on that side. A slow instruction's time often shows on the one
      after it.
    </caption>
    <thead>
      <tr>
        ${sides.map(
          (side) =>
            html`<th scope="col" class="share">Time</th>
              <th scope="col">${side === "base" ? "Base" : "Head"}</th>`,
        )}
      </tr>
    </thead>
    <tbody>
      ${lines}
    </tbody>
  </table>`;
}
