// What a node predicts, in words and colours. A tree gives class shares, a number, or a step that is added to others.

import { sum } from "../../../bindings/base/arrays.js";
import { type Ensemble, EVERY_CLASS, hasStatistics, type Member } from "../../../bindings/engine/ensemble.js";
import { type Color, SERIES } from "../draw/colors.js";
import { boxKey, type Key, rampKey } from "../draw/legend.js";
import { extent, formatShare, formatSigned, formatWithin } from "../draw/numbers.js";
import type { Branch } from "./outline.js";

export interface Tint {
  readonly fill: Color;
  readonly opacity: number;
}

export interface Outcome {
  /** The likeliest class; `""` for a number. */
  readonly name: string;
  readonly figure: string;
  readonly tint: Tint;
  /** The classes' shares, to draw as one bar. */
  readonly shares?: readonly { readonly fill: Color; readonly share: number }[];
  /** The largest classes, for the tooltip. */
  readonly details?: string;
}

export interface Outcomes {
  /** `undefined` where the model does not say: an imported tree has values only in its leaves. */
  of(branch: Branch): Outcome | undefined;
  readonly keys: readonly Key[];
}

interface Step {
  readonly name: string;
  readonly size: number;
}

/** Text must stay readable on the strongest tint. */
const FAINTEST = 0.04;
const STRONGEST = 0.42;
const OTHER_CLASSES: Color = "rule";
const LISTED_CLASSES = 8;
const RAW_PREDICTIONS: Partial<Record<Ensemble["link"], string>> = {
  Identity: "the prediction",
  Exp: "the log of the prediction",
};

export function outcomesOf(
  ensemble: Ensemble,
  member: Member,
  classNames: readonly string[],
  branches: readonly Branch[],
  formatValue: ((value: number) => string) | null,
): Outcomes {
  const { members, divisor, link, baseline } = ensemble;
  const { value, weight } = member.nodes;
  const scaled = (leaf: number): number => (member.scale * leaf) / divisor;
  const known = hasStatistics(ensemble) ? branches : branches.filter(({ leafCount }) => leafCount === 1);
  if (member.output === EVERY_CLASS && link === "Softmax") {
    // These leaves hold a score for each class, not shares. Only the highest is shown.
    const steps = known.map((branch): [Branch, Step] => {
      const [[k, highest] = [0, 0]] = [...branch.classWeights].sort(([, a], [, b]) => b - a);
      return [branch, { name: classNames[k], size: scaled(highest / weight[branch.node]) }];
    });
    return stepOutcomes(new Map(steps), "Added to the score of the class named");
  }
  if (member.output === EVERY_CLASS)
    return classOutcomes(known, classNames, (branch) => [...branch.classWeights]);
  if (classNames.length === 1) return classOutcomes(known, classNames, () => [[0, 1]]);
  const isAveraged =
    member.scale === 1 && divisor === members.length && baseline.every((start) => start === 0);
  if (isAveraged && link === "Share") {
    return classOutcomes(known, classNames, ({ node }) => [
      [0, 1 - value[node]],
      [1, value[node]],
    ]);
  }
  if (isAveraged && link === "Identity" && classNames.length === 0)
    return numberOutcomes(known, value, formatValue);
  const steps = new Map(known.map((branch) => [branch, { name: "", size: scaled(value[branch.node]) }]));
  return stepOutcomes(steps, `Added to ${rawOutput(ensemble, member, classNames)}`);
}

function classOutcomes(
  branches: readonly Branch[],
  names: readonly string[],
  weightsOf: (branch: Branch) => [k: number, weight: number][],
): Outcomes {
  const ranked = new Map(
    branches.map((branch) => {
      const weights = weightsOf(branch).filter(([, weight]) => weight > 0);
      const total = sum(weights.map(([, weight]) => weight));
      weights.sort(([j, a], [k, b]) => b - a || j - k);
      return [branch, weights.map(([k, weight]) => ({ k, share: weight / total }))];
    }),
  );
  const colored = names.length <= SERIES.length ? [...names.keys()] : mostPredicted(ranked);
  const colorOf = (k: number): Color => SERIES[colored.indexOf(k)] ?? OTHER_CLASSES;
  const keys = colored.map((k) => boxKey(names[k], { fill: colorOf(k) }));
  if (colored.length < names.length)
    keys.push(boxKey(`${names.length - colored.length} other classes`, { fill: OTHER_CLASSES }));

  function of(branch: Branch): Outcome | undefined {
    const classes = ranked.get(branch);
    if (!classes?.length) return undefined;
    const [{ k: likeliest, share: highest }] = classes;
    const shares = classes
      .filter(({ k }) => colored.includes(k))
      .sort((a, b) => a.k - b.k)
      .map(({ k, share }) => ({ fill: colorOf(k), share }));
    const rest = sum(classes.map(({ k, share }) => (colored.includes(k) ? 0 : share)));
    const listed = classes
      .slice(0, LISTED_CLASSES)
      .map(({ k, share }) => `${names[k]} ${formatShare(share)}`);
    return {
      name: names[likeliest],
      figure: formatShare(highest),
      tint: tint(colorOf(likeliest), highest - (classes[1]?.share ?? 0)),
      shares: rest > 0 ? [...shares, { fill: OTHER_CLASSES, share: rest }] : shares,
      details: listed.join(", ") + (classes.length > listed.length ? ", …" : ""),
    };
  }
  return { of, keys };
}

/** There are too few colours for all classes, so they go to those that the most tips predict. */
function mostPredicted(ranked: ReadonlyMap<Branch, readonly { k: number }[]>): number[] {
  const counts = new Map<number, number>();
  for (const [{ children }, [first]] of ranked) {
    if (first && children.length === 0) counts.set(first.k, (counts.get(first.k) ?? 0) + 1);
  }
  const leaders = [...counts].sort(([j, a], [k, b]) => b - a || j - k).slice(0, SERIES.length);
  return leaders.map(([k]) => k).sort((a, b) => a - b);
}

function numberOutcomes(
  branches: readonly Branch[],
  values: Float64Array,
  formatValue: ((value: number) => string) | null,
): Outcomes {
  const known = new Set(branches);
  const [least, greatest] = extent(branches.map(({ node }) => values[node]));
  // Large values that lie close together need more digits to differ.
  const format = (value: number): string =>
    formatValue ? String(formatValue(value)) : formatWithin(value, (greatest - least) / 500, 4);
  const ramp = [0, 0.25, 0.5, 0.75, 1].map((strength) => tint("blue", strength));
  return {
    of(branch) {
      const value = values[branch.node];
      const strength = greatest > least ? (value - least) / (greatest - least) : 0.5;
      return known.has(branch)
        ? { name: "", figure: `value ${format(value)}`, tint: tint("blue", strength) }
        : undefined;
    },
    keys: greatest > least ? [rampKey("Predicted value", [format(least), format(greatest)], ramp)] : [],
  };
}

function stepOutcomes(steps: ReadonlyMap<Branch, Step>, meaning: string): Outcomes {
  const largest = extent([...steps.values()].map(({ size }) => Math.abs(size)))[1] || 1;
  const tintOf = (step: number): Tint => tint(step > 0 ? "orange" : "blue", Math.abs(step) / largest);
  const ramp = [-1, -0.5, 0, 0.5, 1].map((share) => tintOf(share * largest));
  return {
    of(branch) {
      const step = steps.get(branch);
      return step && { name: step.name, figure: formatSigned(step.size), tint: tintOf(step.size) };
    },
    keys: [rampKey(meaning, [formatSigned(-largest), formatSigned(largest)], ramp)],
  };
}

function rawOutput({ link, baseline }: Ensemble, { output }: Member, classNames: readonly string[]): string {
  if (classNames.length === 0) return RAW_PREDICTIONS[link] ?? "the raw score";
  const name = classNames[baseline.length === 1 ? 1 : output];
  if (link === "Sigmoid" || link === "Logistic") return `the log odds of ${name}`;
  return `the ${link === "Softmax" || link === "Step" ? "score" : "probability"} of ${name}`;
}

function tint(fill: Color, strength: number): Tint {
  return { fill, opacity: FAINTEST + (STRONGEST - FAINTEST) * strength };
}
