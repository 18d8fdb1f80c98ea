// What surrounds every plot: its background, titles, legend and note, and the text that screen readers get.

import type { Resolved } from "../../../bindings/base/options.js";
import type { PlotOptions } from "../options.js";
import { COLORS } from "./colors.js";
import { type Key, legend } from "./legend.js";
import { type Block, mark, printable, rectangle, serialize, shifted, tooltip } from "./svg.js";
import { FONT_FAMILY, type Font, label, lineHeight, SMALL, wrap } from "./text.js";

export interface Figure {
  /** The defaults of the options of the same names. */
  readonly title: string;
  readonly subtitle: string;
  /** What the picture shows, for those who cannot see it. */
  readonly description: string;
  readonly keys?: readonly (Key | false)[];
  readonly body: Block;
  /** Small print below the body. */
  readonly note?: string | false;
}

export const MARGIN = 20;

const TITLE: Font = { size: 17, isBold: true, color: "ink" };
const SUBTITLE: Font = { size: 13, color: "muted" };

/**
 * Light colours are attributes, which every SVG reader knows, and this style sheet swaps them for dark ones.
 * Inside a page it follows the page's `color-scheme`. In a file or an image it follows the viewer's setting.
 */
const AUTO_THEME = `@supports (color:light-dark(red,red)){.coppice-auto:root{color-scheme:light dark}${Object.values(
  COLORS,
)
  .flatMap(([light, dark]) =>
    ["fill", "stroke"].map(
      (paint) => `.coppice-auto [${paint}='${light}']{${paint}:light-dark(${light},${dark})}`,
    ),
  )
  .join("")}}`;

/** The width of the body in a figure of `width`. */
export function innerWidth({ width }: { readonly width: number }): number {
  return width - 2 * MARGIN;
}

export function render(options: Resolved<PlotOptions> & { readonly width: number }, figure: Figure): string {
  const { width, theme } = options;
  const inner = innerWidth(options);
  const title = options.title ?? figure.title;
  const keys = (figure.keys ?? []).filter((key) => key !== false);
  const { height: innerHeight, marks } = stack([
    [0, paragraph(title, inner, TITLE, 3)],
    [2, paragraph(options.subtitle ?? figure.subtitle, inner, SUBTITLE, 5)],
    [8, legend(keys, inner)],
    [12, figure.body],
    [10, paragraph(figure.note || "", inner, SMALL, 5)],
  ]);
  const height = Math.ceil(innerHeight + 2 * MARGIN - 6);
  const attributes = {
    xmlns: "http://www.w3.org/2000/svg",
    class: `coppice coppice-${theme}`,
    role: "img",
    width,
    height,
    viewBox: `0 0 ${width} ${height}`,
    // Inside a page these would be inherited, and text would no longer be as wide as it was measured.
    "font-family": FONT_FAMILY,
    "font-weight": 400,
    "letter-spacing": 0,
    "word-spacing": 0,
    direction: "ltr",
    "text-rendering": "geometricPrecision",
  };
  const svg = mark(
    "svg",
    attributes,
    tooltip(printable(title) || figure.title),
    mark("desc", {}, figure.description),
    theme === "auto" && mark("style", {}, AUTO_THEME),
    rectangle([0, 0], [width, height], { rx: 8, fill: "paper" }),
    shifted(MARGIN, MARGIN - 4, marks),
  );
  return serialize(svg, theme === "dark");
}

/** Blocks one below the other, each after the space given for it. Empty ones take no room. */
export function stack(blocks: readonly (readonly [space: number, block: Block])[]): Block {
  let height = 0;
  const marks = blocks.map(([space, block]) => {
    if (block.height === 0) return false;
    const top = height > 0 ? height + space : 0;
    height = top + block.height;
    return shifted(0, top, block.marks);
  });
  return { height, marks };
}

export function paragraph(text: string, width: number, font: Font, maxLines: number, centre?: number): Block {
  const lines = wrap(text, width, font, maxLines);
  const step = lineHeight(font);
  const anchor = centre === undefined ? undefined : "middle";
  return {
    height: lines.length * step,
    marks: lines.map((each, i) => label(each, [centre ?? 0, (i + 0.5) * step], font, { anchor })),
  };
}
