// The top of a report: the verdict, what the reader must know before trusting it, and the scores.

import type { Findings, Subject, Verdict } from "./findings.js";
import { explained, type Html, html, type Part, paragraph, quoted, section, table } from "./html.js";
import type { Importance } from "./importance.js";

const VERDICTS: Record<Verdict, string> = {
  better: "the model does clearly better than guessing without it.",
  modest: "the model does better than guessing without it, but not by much.",
  miscalibrated:
    "the model’s predictions rise and fall with the truth, but are not clearly nearer to it than a guess.",
  unclear: "the model is not clearly better than guessing without it.",
  worse: "the model does worse than guessing without it.",
};
const OF_PROBABILITIES =
  "the model tells the classes apart, but its probabilities are not clearly better than a guess.";

/** The summary names the columns that have at least this share of the importance, up to three. */
const NAMED_SHARE = 0.05;

export function summary(
  { X, classes }: Subject,
  findings: Findings,
  { ranked }: Importance,
  { heldOut, notes }: { readonly heldOut: boolean | null; readonly notes: readonly string[] },
): Part {
  const { verdict } = findings;
  const said = verdict === "miscalibrated" && classes.length > 0 ? OF_PROBABILITIES : VERDICTS[verdict];
  const rows =
    heldOut === null ? "these rows" : heldOut ? "rows that it had not seen" : "its own training rows";
  const leaders = ranked.filter(({ share }) => share >= NAMED_SHARE).slice(0, 3);
  const names = leaders.map(({ column }) => quoted(X.names[column]));
  const listed = [names.slice(0, -1).join(", "), names.at(-1)].filter(Boolean).join(" and ");
  const tiles = findings.scores
    .slice(0, 3)
    .map(
      ({ name, meaning, ofModel, ofBaseline }) =>
        html`<div>${name}<strong>${ofModel}</strong><span>Baseline: ${ofBaseline}</span><small>${meaning}</small></div>`,
    );
  return [
    !heldOut && caution(heldOut),
    html`<p class="verdict"><b>${`On ${rows}, ${said}`}</b></p>`,
    paragraph(
      findings.summary,
      ["better", "modest"].includes(verdict) && names.length > 0 && `It relies most on ${listed}.`,
    ),
    notes.length > 0 &&
      html`<aside><b>Notes</b><ul>${notes.map((note) => html`<li>${note}</li>`)}</ul></aside>`,
    html`<div class="tiles">${tiles}</div>`,
  ];
}

function caution(heldOut: false | null): Html {
  const [heading, text] =
    heldOut === false
      ? [
          "The model was fitted on these rows.",
          "Every score on this page flatters it. Only rows that it has not seen show how it will do in use.",
        ]
      : [
          "It is not known whether the model was fitted on these rows.",
          "If it was, every score on this page flatters it, and it may do far worse in use.",
        ];
  return html`<aside><p><b>${heading}</b> ${text}</p></aside>`;
}

export function scoreSection({ scores, baseline }: Findings, heldOut: boolean | null): Html {
  return section(
    heldOut === null ? "Scores" : heldOut ? "Scores on unseen rows" : "Scores on training rows",
    paragraph(`The model is compared with a baseline that ${baseline}.`),
    table(
      ["Score", "Model", "Baseline"],
      scores.map(({ name, meaning, ofModel, ofBaseline }) => [explained(name, meaning), ofModel, ofBaseline]),
    ),
  );
}
