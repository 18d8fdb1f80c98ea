// What a view shows of a model: scores beside a baseline's, and plots.

import { formatNumber } from "../../../addons/plot/draw/numbers.js";
import { type Score, scoreWithBaseline } from "../../../addons/study/scores.js";
import type { Estimator } from "../../../bindings/index.js";
import type { Frame } from "../../shared/requests.js";
import type { Study } from "../data/study.js";
import type { Target } from "../data/target.js";

export interface Tile {
  readonly name: string;
  readonly value: string;
  readonly detail?: string;
}

export interface Evaluation {
  readonly tiles: readonly Tile[];
  readonly warning?: string;
}

export interface Outcome extends Evaluation {
  /** SVG, in which users' text is escaped. */
  readonly figures: readonly string[];
}

const LEAST_WIDTH = 300;
/** From this width on, two plots stand side by side. */
const PAIR_WIDTH = 860;
/** The gap between two plots, and their borders. */
const PAIR_GAP = 16;

export function evaluate(model: Estimator, { target, train, test }: Study): Evaluation {
  const { guess, scores } = scoreWithBaseline(model, train.y, test, target.classes);
  const score = (key: string): Score | undefined => scores.find((each) => each.key === key);
  const shown = [score("accuracy"), score("rocAuc") ?? score("balancedAccuracy"), score("r2"), score("mae")];
  const always = target.task === "regression" ? "the mean" : `“${guess}”`;
  const tiles = shown
    .filter((each) => each !== undefined)
    .map(({ key, name, model, baseline }) => ({
      name: `Held-out ${name.replace(/^[A-Z](?=[a-z])/, (letter) => letter.toLowerCase())}`,
      value: formatScore(key, model, target),
      detail: `${key === "rocAuc" ? "Chance" : `Always guessing ${always}`}: ${formatScore(key, baseline, target)}`,
    }));
  const main = score("accuracy") ?? score("r2");
  if (!main || main.model > main.baseline) return { tiles };
  const ranking = score("rocAuc")
    ? " A ROC AUC above 0.5 shows that its probabilities still tell rows apart."
    : "";
  return { tiles, warning: `This model is no more accurate than always guessing ${always}.${ranking}` };
}

/** `key` is that of a `Score`. */
export function formatScore(key: string, value: number, target?: Target): string {
  if (key === "mae") return `${formatNumber(value)} ${target?.scale.unit ?? ""}`.trim();
  if (/accuracy/i.test(key)) return `${(100 * value).toFixed(1)}%`;
  return value
    .toFixed(3)
    .replace(/^-(?=0\.000)/, "")
    .replace("-", "−");
}

/** The options for a plot that has the whole width. */
export function whole({ width, theme }: Frame): Frame {
  return { width: Math.max(width, LEAST_WIDTH), theme };
}

/** The options for a plot that stands beside another, where there is room. */
export function half({ width, theme }: Frame): Frame {
  return whole({ width: width < PAIR_WIDTH ? width : Math.floor((width - PAIR_GAP) / 2), theme });
}
