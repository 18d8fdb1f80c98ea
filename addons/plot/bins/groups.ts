// The bins of categories: for each, all its categories, and below them its mean along one axis.

import { counted } from "../../../bindings/base/text.js";
import { categoriesByBin, quotedCategory } from "../../../bindings/models/binning/labels.js";
import { bottomAxis, createScale } from "../draw/axis.js";
import { paragraph, stack } from "../draw/figure.js";
import { type Block, line, rectangle, shifted } from "../draw/svg.js";
import { BODY, SMALL, shorten } from "../draw/text.js";
import { INTERVAL, intervalOf, MEAN, printedLabel, type Scene } from "./scene.js";

const STRIP_HEIGHT = 24;
/** Keeps the marks of the least and greatest values inside the figure. */
const INSET = 8;

export function groups({ binning, bins, profile, target, width, format, dot }: Scene): Block {
  const { field } = binning;
  const codes = field.type === "text" ? categoriesByBin(binning) : [];
  const scale = createScale(target, [INSET, width - INSET]);
  const rows = bins.map((bin, i): [number, Block] => {
    const { count, mean } = bin;
    const ends = intervalOf(bin);
    const names = codes[i]?.map((code) => shorten(quotedCategory(field, code), 2 * width, BODY)).join(", ");
    const strip = [
      scale.ticks.map(({ position }) => line([position, -11], [position, 11], { stroke: "grid" })),
      line([0, 0], [width, 0], { stroke: "grid" }),
      !!ends && rectangle([scale.at(ends[0]), -9], [scale.at(ends[1]), 9], INTERVAL),
      profile.map((point) => point.bin === i && dot(point, [scale.at(point.mean), 0])),
      line([scale.at(mean), -11], [scale.at(mean), 11], MEAN),
    ];
    const row = stack([
      [0, paragraph(names || printedLabel(bin), width, BODY, Number.POSITIVE_INFINITY)],
      [0, paragraph(`${format(mean)} (${counted(count, "row")})`, width, SMALL, 2)],
      [2, { height: STRIP_HEIGHT, marks: shifted(0, STRIP_HEIGHT / 2, strip) }],
    ]);
    return [10, count > 0 ? row : { height: 0, marks: false }];
  });
  return stack([...rows, [4, bottomAxis(target.label, scale, [0, width], width)]]);
}
