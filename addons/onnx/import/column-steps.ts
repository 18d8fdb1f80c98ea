// The operators that select, fill in and scale the columns of a pipeline.

import { DataType, unsupportedFile } from "../format.js";
import { readNumbers } from "../tensors.js";
import { type Feed, rounded, withArithmetic, withStep } from "./feed.js";
import type { Operator } from "./operator.js";
import { type Columns, isNumeric, numbersIn, type Step, type Value } from "./values.js";

/** What skl2onnx writes for NaN where it needs an integer. */
const NAN_AS_INTEGER = -(2 ** 63);

const ARITHMETIC = {
  Add: (value: number, by: number) => value + by,
  Sub: (value: number, by: number) => value - by,
  Mul: (value: number, by: number) => value * by,
  Div: (value: number, by: number) => value / by,
};

export const ML_COLUMN_STEPS: Readonly<Record<string, Step>> = {
  ArrayFeatureExtractor: ([x, positions]) => x?.kind === "columns" && pick(x, positions),
  // It gives float32, but skl2onnx also joins text with it.
  FeatureVectorizer: (inputs) => join(inputs.map((x) => (isNumeric(x) ? cast(x, DataType.float) : x))),
  Imputer: ([x], operator) => isNumeric(x) && impute(x, operator),
  Scaler([x], operator) {
    if (!isNumeric(x)) return undefined;
    // onnxruntime scales a float64 before it rounds.
    const given = x.dataType === DataType.double ? x : cast(x, DataType.float);
    const shifted = given && compute(given, "Sub", operator.floats("offset"));
    const scaled = shifted && compute(shifted, "Mul", operator.floats("scale"));
    return scaled && cast(scaled, DataType.float);
  },
  Binarizer([x], operator) {
    const threshold = operator.number("threshold", 0);
    const binarize = (value: number): number | undefined =>
      Number.isNaN(value) ? undefined : Number(value > threshold);
    return isNumeric(x) && mapFeeds(x, (feed) => withArithmetic(feed, binarize));
  },
};

export const STANDARD_COLUMN_STEPS: Readonly<Record<string, Step>> = {
  Cast: ([x], operator) => isNumeric(x) && cast(x, operator.number("to", 0)),
  CastLike([x, like]) {
    if (x?.kind !== "columns" || like?.kind !== "columns") return undefined;
    return x.dataType === like.dataType ? x : isNumeric(x) && cast(x, like.dataType);
  },
  Concat: (inputs, operator) =>
    inputs[0]?.kind === "columns" && isColumnAxis(inputs[0], operator.number("axis", 0)) && join(inputs),
  Gather: ([x, positions], operator) =>
    x?.kind === "columns" && isColumnAxis(x, operator.number("axis", 0)) && pick(x, positions),
  Reshape([x, shape]) {
    const [rows, width, ...more] = numbersIn(shape);
    if (x?.kind !== "columns" || more.length > 0) return undefined;
    const keepsRows = (rows <= 0 && width === x.feeds.length) || (rows === 0 && width === -1);
    return keepsRows && { ...x, rank: 2 };
  },
  Flatten: ([x], operator) => x?.kind === "columns" && operator.number("axis", 1) === 1 && { ...x, rank: 2 },
  Clip([x, min, max], operator) {
    // Before version 11, the bounds were attributes.
    const low = min ? numbersIn(min)[0] : operator.number("min", Number.NEGATIVE_INFINITY);
    const high = max ? numbersIn(max)[0] : operator.number("max", Number.POSITIVE_INFINITY);
    const clip = (value: number): number => Math.min(Math.max(value, low), high);
    return isNumeric(x) && low <= high && mapFeeds(x, (feed) => withArithmetic(feed, clip));
  },
  ...Object.fromEntries(
    Object.keys(ARITHMETIC).map((name): [string, Step] => [
      name,
      ([x, by]) => isNumeric(x) && compute(x, name as keyof typeof ARITHMETIC, numbersIn(by)),
    ]),
  ),
};

/** The columns as a tree operator compares them, which for integers is as float32. */
export function treeFeeds({ dataType, feeds }: Columns): readonly Feed[] {
  return dataType === DataType.double || dataType === DataType.float ? feeds : feeds.map(rounded);
}

function isColumnAxis({ rank }: Columns, axis: number): boolean {
  return axis === -1 || axis === rank - 1;
}

function mapFeeds(x: Columns, change: (feed: Feed, j: number) => Feed): Columns {
  return { ...x, feeds: x.feeds.map(change) };
}

/** An item for each column, from a list that has one for each or one for all. */
function broadcast({ feeds }: Columns, list: ArrayLike<number>): number[] | undefined {
  const fits = list.length === 1 || list.length === feeds.length;
  return fits ? feeds.map((_, j) => list[list.length === 1 ? 0 : j]) : undefined;
}

function join(inputs: Parameters<Step>[0]): Columns | undefined {
  const [first] = inputs;
  if (first?.kind !== "columns") return undefined;
  const isAlike = (x: Value | undefined): x is Columns =>
    x?.kind === "columns" && x.rank === first.rank && x.dataType === first.dataType;
  return inputs.every(isAlike) ? { ...first, feeds: inputs.flatMap(({ feeds }) => feeds) } : undefined;
}

function pick(x: Columns, positions: Value | undefined): Columns | undefined {
  if (positions?.kind !== "constant" || positions.tensor.dims?.length !== 1) return undefined;
  const feeds = Array.from(readNumbers(positions.tensor), (position) => x.feeds.at(position));
  return feeds.every((feed) => feed !== undefined) ? { ...x, feeds } : undefined;
}

function cast(x: Columns, to: number): Columns | undefined {
  const retyped = { ...x, dataType: to };
  if (to === x.dataType || to === DataType.double) return retyped;
  if (to === DataType.float) return mapFeeds(retyped, rounded);
  if (to === DataType.int64)
    return mapFeeds(retyped, (feed) => withStep(feed, (value) => Math.trunc(value as number)));
  const isFlag = to === DataType.bool && x.feeds.every(({ form }) => form === "encoded");
  return isFlag ? mapFeeds(retyped, (feed) => withStep(feed, (value) => Number(value !== 0))) : undefined;
}

function compute(x: Columns, name: keyof typeof ARITHMETIC, list: ArrayLike<number>): Columns | undefined {
  const constants = broadcast(x, list);
  const round =
    x.dataType === DataType.float ? Math.fround : x.dataType === DataType.double ? Number : undefined;
  // A factor of 0 would make NaN of a number that has overflowed.
  const isUsable = (by: number): boolean =>
    Number.isFinite(by) && (by !== 0 || name === "Add" || name === "Sub");
  if (!round || !constants?.every(isUsable)) return undefined;
  const operation = ARITHMETIC[name];
  return mapFeeds(x, (feed, j) => withArithmetic(feed, (value) => round(operation(value, constants[j]))));
}

function impute(x: Columns, operator: Operator): Columns | undefined {
  const areIntegers = operator.has("imputed_value_int64s");
  const fills = broadcast(
    x,
    areIntegers ? operator.ints("imputed_value_int64s") : operator.floats("imputed_value_floats"),
  );
  const marker = operator.number(areIntegers ? "replaced_value_int64" : "replaced_value_float", 0);
  const hasMarker = !Number.isNaN(marker) && marker !== NAN_AS_INTEGER;
  if (!fills || (hasMarker && (!Number.isFinite(marker) || x.feeds.some(({ convert }) => convert))))
    return undefined;
  if (fills.some(Number.isNaN)) {
    throw unsupportedFile(
      "its imputer has a column that was empty in training, which scikit-learn drops and the file keeps, so the " +
        "trees would read the wrong columns. Drop that column, or fit with keep_empty_features=True",
    );
  }
  return mapFeeds(x, (feed, j) =>
    withStep(feed, (value) => (Number.isNaN(value) ? fills[j] : value), hasMarker ? { marker } : {}),
  );
}
