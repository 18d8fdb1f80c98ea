// The section on the columns that matter.

import { counted } from "../../../bindings/base/text.js";
import { linearModelOf, plotCoefficients } from "../coefficients.js";
import { innerWidth, render } from "../draw/figure.js";
import { type Bar, barChart, topNote } from "../draw/rows.js";
import type { Subject, Verdict } from "./findings.js";
import { figures, type Html, type Part, paragraph, plot, section } from "./html.js";
import type { Importance } from "./importance.js";

const MAX_BARS = 12;

export function columnsSection(
  subject: Subject,
  { ranked, rowCount, shortlisted }: Importance,
  verdict: Verdict,
): Html {
  const { X } = subject;
  if (ranked.length === 0)
    return section(
      "The columns that matter",
      paragraph("No column makes the predictions worse when it alone is shuffled."),
    );
  const bars = ranked
    .slice(0, MAX_BARS)
    .map(({ column, share }): Bar => ({ name: X.names[column], value: 100 * share, color: "blue" }));
  const method = paragraph(
    `Each column was shuffled in turn, in ${counted(rowCount, "row")}, to see how much worse the predictions get.`,
    shortlisted !== null &&
      `The shares are among the ${shortlisted} columns that did most harm when shuffled in blocks.`,
    "Columns that can stand in for each other may both look small.",
    (verdict === "unclear" || verdict === "worse") &&
      "As the model is not clearly better than a guess, this order may be due to chance.",
  );
  const [shares, linear] = [plot((width) => plotShares(bars, X.names.length, width)), coefficients(subject)];
  return section(
    "The columns that matter",
    linear ? [method, figures(shares, linear)] : figures(method, shares),
  );
}

function plotShares(bars: readonly Bar[], columnCount: number, width: number): string {
  const shares = bars.map(({ value }) => `${value.toFixed(1)}%`);
  return render(
    { title: null, subtitle: null, theme: "auto", width },
    {
      title: "What the model relies on",
      subtitle: "",
      description: `Bars of importance: ${bars.map(({ name }, i) => `${name} ${shares[i]}`).join(", ")}.`,
      body: barChart(bars, "Share of the importance, in %", innerWidth({ width }), shares),
      note: topNote(bars.length, columnCount),
    },
  );
}

function coefficients({ model, classes, focus, nameOf }: Subject): Part {
  const linear = linearModelOf(model);
  if (!linear) return false;
  const standardize = linear.coefficients.some(({ perStandardDeviation }) => perStandardDeviation !== null);
  const classNames = classes.length > 0 ? classes.map(nameOf) : null;
  return plot((width) =>
    plotCoefficients(linear, { width, standardize, classNames, class: focus, top: MAX_BARS }),
  );
}
