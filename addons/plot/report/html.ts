// The parts of a page. A string is always text: only `html` and `plot` make markup.

import { escaped, printable } from "../draw/svg.js";
import { sentences } from "../draw/text.js";

export interface Html {
  readonly markup: string;
}

/** `false` stands for a part that is left out. */
export type Part = Html | string | false | readonly Part[];

/** A picture is drawn at both widths, since one that shrinks to fit a phone cannot be read. */
const WIDTHS = { wide: 520, narrow: 350 };

export function html(markup: TemplateStringsArray, ...parts: Part[]): Html {
  return { markup: markup.reduce((whole, each, i) => whole + written(parts[i - 1]) + each) };
}

function written(part: Part): string {
  if (part === false) return "";
  if (typeof part === "string") return escaped(printable(part));
  return "markup" in part ? part.markup : part.map(written).join("\n");
}

export function section(heading: string, ...parts: Part[]): Html {
  return html`<section><h2>${heading}</h2>${parts}</section>`;
}

export function paragraph(...parts: (string | false)[]): Html {
  return html`<p>${sentences(...parts)}</p>`;
}

/** `draw` returns one of this package's SVGs. */
export function plot(draw: (width: number) => string): Html {
  const versions = Object.entries(WIDTHS).map(
    ([name, width]) => html`<div class="${name}">${{ markup: draw(width) }}</div>`,
  );
  return html`<figure>${versions}</figure>`;
}

/** An SVG of the caller's. It is embedded as an image, in which nothing runs or loads. */
export function image(svg: string, description: string): Html {
  const address = `data:image/svg+xml,${encodeURIComponent(svg.replace(/\p{Cs}/gu, "\ufffd"))}`;
  return html`<figure class="own"><img alt="${description}" src="${address}"></figure>`;
}

/** Parts that stand side by side where the page is wide enough. */
export function figures(...parts: Part[]): Html {
  return html`<div class="figures">${parts}</div>`;
}

/** The first cell of a row is its heading. The columns from `firstNumber` on hold numbers. */
export function table(
  headings: readonly string[],
  rows: readonly (readonly Part[])[],
  firstNumber = 1,
): Html {
  const kind = (j: number): string => (j < firstNumber ? "text" : "number");
  const head = headings.map((text, j) => html`<th scope="col" class="${kind(j)}">${text}</th>`);
  const body = rows.map(
    ([name, ...cells]) =>
      html`<tr><th scope="row">${name}</th>${cells.map((cell, j) => html`<td class="${kind(j + 1)}">${cell}</td>`)}</tr>`,
  );
  return html`<div class="table"><table><thead><tr>${head}</tr></thead><tbody>${body}</tbody></table></div>`;
}

/** A name from the user's data, set apart from the sentence around it. */
export function quoted(name: string): string {
  return `“${name}”`;
}

/** `text` with a line of small print below it. */
export function explained(text: string, smallPrint: string): Html {
  return html`<bdi>${text}</bdi><small>${smallPrint}</small>`;
}
