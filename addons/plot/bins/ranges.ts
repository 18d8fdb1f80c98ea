// The bins of numbers or dates: the target against the variable, and a table of the bins.

import { grouped } from "../../../bindings/base/text.js";
import { timeScaleOf } from "../../../bindings/data/times.js";
import { countBins } from "../../../bindings/models/binning/layout.js";
import type { Bin } from "../../../bindings/models/binning/report.js";
import { type Axis, uncrowded } from "../draw/axis.js";
import { type Area, chart, heightFor, REFERENCE } from "../draw/chart.js";
import { paragraph, stack } from "../draw/figure.js";
import { formatWithin } from "../draw/numbers.js";
import { type Block, type Content, line, rectangle } from "../draw/svg.js";
import { table } from "../draw/table.js";
import { type Font, label, SMALL } from "../draw/text.js";
import { INTERVAL, intervalOf, MEAN, printedLabel, type Scene } from "./scene.js";

/** The room at the right for each bin of special or missing values, and the gap before the first. */
const SLOT_WIDTH = 46;
const SLOT_GAP = 12;
/** The most that those take of the width. */
const SLOT_SHARE = 0.4;
const CUT_FONT: Font = { ...SMALL, color: "ink" };
const LISTED_RANGES = 24;
/** A narrower table leaves the intervals to the chart. */
const WIDE_TABLE = 440;

export function ranges(scene: Scene, name: string): Block {
  const { binning, bins, width } = scene;
  const ordinary = bins.slice(0, countBins(binning));
  const special = bins.slice(ordinary.length).filter(({ count }) => count > 0);
  const note = ordinary.length > LISTED_RANGES ? `The table lists the first ${LISTED_RANGES} ranges.` : "";
  const slotCount = Math.floor((SLOT_SHARE * width) / SLOT_WIDTH);
  return stack([
    [0, rangeChart(scene, variableAxis(scene, name), ordinary, special.slice(-slotCount))],
    [10, binTable(scene, [...ordinary.slice(0, LISTED_RANGES), ...special])],
    [10, paragraph(note, width, SMALL, 2)],
  ]);
}

/** A long tail, as prices have, would crowd most cuts into a corner. It gets a log scale. */
function variableAxis({ binning: { field, range, cuts } }: Scene, name: string): Axis {
  const [least, greatest] = range;
  const axis: Axis = { label: name, domain: [least, greatest], isTight: true };
  if (field.type === "date") return { ...axis, kind: "date" };
  const write = timeScaleOf(field)?.write;
  const hasTail = least >= 0 && cuts[0] > 0 && cuts[cuts.length >> 1] < greatest / 12;
  return {
    ...axis,
    write,
    ...(hasTail && { label: `${name} (log scale)`, kind: "log", linearUpTo: cuts[0] / 4 }),
  };
}

function rangeChart(scene: Scene, variable: Axis, ordinary: readonly Bin[], special: readonly Bin[]): Block {
  const { binning, profile, target, width, dot } = scene;

  function draw({ x, y, top, bottom }: Area): Content {
    const level = (bin: Bin, from: number, to: number): Content => {
      const ends = intervalOf(bin);
      return [
        !!ends && rectangle([from, y(ends[0])], [to, y(ends[1])], INTERVAL),
        bin.count > 0 && line([from, y(bin.mean)], [to, y(bin.mean)], { ...MEAN, "stroke-linecap": "round" }),
      ];
    };
    const cuts = ordinary.slice(1).map(({ lower, upper }, i) => ({
      position: x(lower),
      // A cut between times is taken from the end of its bin's label, which has it in the column's notation.
      text: timeScaleOf(binning.field)
        ? printedLabel(ordinary[i]).replace(/^≤ |^.*, |\]$/g, "")
        : formatWithin(lower, Math.min(lower - ordinary[i].lower, upper - lower, 5) / 100, 6),
    }));
    // Labels that have no room on the first tier try a second one above it.
    const first = uncrowded(cuts, width);
    const second = uncrowded(
      cuts.filter((cut) => !first.includes(cut)),
      width,
    );
    return [
      cuts.map(({ position }) => line([position, top], [position, bottom], REFERENCE)),
      [first, second].map((tier, i) =>
        tier.map(({ position, text }) =>
          label(text, [position, top - 9 - 14 * i], CUT_FONT, { anchor: "middle" }),
        ),
      ),
      profile.map((point) => dot(point, [x(point.x), y(point.mean)])),
      ordinary.map((bin) => level(bin, x(bin.lower), x(bin.upper))),
      special.map((bin, i) => {
        const end = width - SLOT_WIDTH * (special.length - 1 - i);
        const name = bin.isMissing ? "missing" : bin.label.replace(/^= /, "");
        return [
          line([end - 40, bottom], [end, bottom], { stroke: "rule" }),
          level(bin, end - 36, end - 4),
          label(name, [end - 20, bottom + 13], SMALL, { anchor: "middle", maxWidth: SLOT_WIDTH - 4 }),
        ];
      }),
    ];
  }
  const right = special.length > 0 ? SLOT_GAP + SLOT_WIDTH * special.length : 0;
  return chart({ x: variable, y: target, width, height: heightFor(width), top: 26, right, draw });
}

function binTable({ target, width, format }: Scene, bins: readonly Bin[]): Block {
  const hasIntervals = width >= WIDE_TABLE && bins.some(intervalOf);
  const rows = bins.map((bin) => {
    const { count, mean } = bin;
    const ends = intervalOf(bin)?.map(format).join(" to ") ?? "–";
    return [
      printedLabel(bin),
      grouped(count),
      count > 0 ? format(mean) : "–",
      ...(hasIntervals ? [ends] : []),
    ];
  });
  const headings = ["Bin", "Rows", target.kind === "share" ? "Share" : "Mean"];
  return table(hasIntervals ? [...headings, "95% interval"] : headings, rows, width);
}
