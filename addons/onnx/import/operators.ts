// The trees, and the operators that converters put after them, each as a step from described values to described values.

import { allKernels } from "../../../bindings/runtime/extras.js";
import { DataType } from "../format.js";
import { readLabels } from "../tensors.js";
import { treeFeeds } from "./column-steps.js";
import { asRegressor } from "./tree-ensemble.js";
import { classLabels, readClassifier, readRegressor } from "./tree-operators.js";
import {
  type Columns,
  isNumeric,
  mixed,
  numbersIn,
  type Scores,
  type Step,
  scaled,
  shifted,
  type Value,
  widthOf,
} from "./values.js";

export const ML_STEPS: Readonly<Record<string, Step>> = {
  TreeEnsemble: ([x], operator) => isMatrix(x) && readRegressor(asRegressor(operator), treeFeeds(x)),
  TreeEnsembleRegressor: ([x], operator) => isMatrix(x) && readRegressor(operator, treeFeeds(x)),
  TreeEnsembleClassifier: ([x], operator) => isMatrix(x) && readClassifier(operator, treeFeeds(x)),
  ArrayFeatureExtractor: nameClasses,
  ZipMap: ([x], operator) => x?.kind === "scores" && { ...x, classes: classLabels(operator) },
};

export const STANDARD_STEPS: Readonly<Record<string, Step>> = {
  Identity: ([x]) => x,
  Cast: cast,
  Concat: concat,
  Add: add,
  Sum: add,
  Mul: multiply,
  Div([x, by]) {
    const divisor = scalarOf(by);
    if (!isRaw(x) || !(divisor > 0)) return undefined;
    return { ...x, baseline: x.baseline.map((value) => value / divisor), divisor: x.divisor * divisor };
  },
  Sub: ([one, x]) => scalarOf(one) === 1 && x?.kind === "scores" && { kind: "complement", scores: x },
  ReduceSum([x, axes]) {
    const sumsRows = isPlain(x) && x.baseline.length > 1 && isRowAxis(scalarOf(axes));
    return sumsRows && mixed(x, new Array<number>(x.baseline.length).fill(1));
  },
  Exp: ([x]) => isPlain(x) && { ...x, link: "Exp" },
  Sigmoid: ([x]) => isRaw(x) && { ...x, link: x.baseline.length === 1 ? "Sigmoid" : "Logistic" },
  Softmax: ([x], operator) =>
    isRaw(x) && x.baseline.length > 1 && isRowAxis(operator.number("axis", 1)) && { ...x, link: "Softmax" },
  ArgMax([x], operator) {
    const picksFirst = isRowAxis(operator.number("axis", 0)) && !operator.number("select_last_index", 0);
    if (x?.kind !== "scores" || !picksFirst) return undefined;
    return { kind: "labels", scores: x, classes: Array.from({ length: widthOf(x) }, (_, k) => k) };
  },
  Gather: nameClasses,
  GatherND: nameClasses,
  Reshape: ([x]) => x?.kind === "labels" && x,
};

function isMatrix(value: Value | undefined): value is Columns {
  return isNumeric(value) && value.rank === 2;
}

function nameClasses([list, x]: Parameters<Step>[0]): ReturnType<Step> {
  if (list?.kind !== "constant" || list.tensor.dims?.length !== 1 || x?.kind !== "labels") return undefined;
  const labels = readLabels(list.tensor);
  const classes = x.classes.map((index) => labels[typeof index === "number" ? index : -1]);
  return classes.every((label) => label !== undefined) && { ...x, classes };
}

/** Scores to which no link has been applied. */
function isRaw(value: Value | undefined): value is Scores {
  return value?.kind === "scores" && value.link === "Identity";
}

/** Raw scores of a regressor, on which any arithmetic keeps its plain meaning. */
function isPlain(value: Value | undefined): value is Scores {
  return isRaw(value) && !value.isPair && !value.classes;
}

function isRowAxis(axis: number): boolean {
  return axis === 1 || axis === -1;
}

/** The number in a constant that holds just one, and otherwise `NaN`. */
function scalarOf(value: Value | undefined): number {
  const numbers = numbersIn(value);
  return numbers.length === 1 ? numbers[0] : Number.NaN;
}

/** The operands of an operator that does not mind their order, with a constant last. */
function constantLast(inputs: Parameters<Step>[0]): Parameters<Step>[0] {
  return inputs[0]?.kind === "constant" ? [...inputs].reverse() : inputs;
}

function cast(...[[x], operator]: Parameters<Step>): ReturnType<Step> {
  const to = operator.number("to", 0);
  if (x?.kind === "labels") return to === DataType.int64 && x.classes.every(Number.isInteger) && x;
  return (to === DataType.float || to === DataType.double) && x?.kind === "scores" && x;
}

function concat(...[inputs, operator]: Parameters<Step>): ReturnType<Step> {
  if (!isRowAxis(operator.number("axis", 0))) return undefined;
  const [first, share] = inputs;
  if (inputs.length !== 2 || first?.kind !== "complement" || first.scores !== share) return undefined;
  if (widthOf(share) !== 1 || share.link === "Exp") return undefined;
  return { ...share, link: share.link === "Sigmoid" ? "Sigmoid" : "Share", isPair: true };
}

function add(inputs: Parameters<Step>[0]): ReturnType<Step> {
  const [x, constant] = constantLast(inputs);
  if (!isPlain(x)) return undefined;
  const offsets = inputs.length === 2 ? numbersIn(constant) : [];
  if (offsets.length === 1 || offsets.length === x.baseline.length)
    return offsets.every(Number.isFinite) && shifted(x, ...offsets);
  const isAlike = (other: Value | undefined): other is Scores =>
    isPlain(other) && other.divisor === x.divisor && other.baseline.length === x.baseline.length;
  if (!inputs.every(isAlike)) return undefined;
  const parts = inputs.flatMap((each) => each.parts);
  const baseline = x.baseline.map((_, k) => inputs.reduce((sum, each) => sum + each.baseline[k], 0));
  return new Set(parts.map(({ table }) => table)).size === parts.length && { ...x, parts, baseline };
}

function multiply(inputs: Parameters<Step>[0]): ReturnType<Step> {
  const [x, constant] = constantLast(inputs);
  const factor = scalarOf(constant);
  if (x?.kind !== "scores" || !(factor > 0)) return undefined;
  if (factor === 1) return x;
  if (x.link === "Exp") return shifted(x, allKernels().logRatio(factor, 1));
  return isRaw(x) && scaled(x, factor);
}
