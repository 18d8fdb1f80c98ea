// The operators that turn categories into numbers, or fill in text.

import { checkCategoryCount } from "../../../bindings/models/imported/options.js";
import { DataType, type Tensor } from "../format.js";
import { readLabels } from "../tensors.js";
import { type Cell, type Conversion, type Feed, withStep } from "./feed.js";
import type { Operator } from "./operator.js";
import type { Columns, Step, Value } from "./values.js";

/** The endings of the attributes that hold a list or its default, and the type of their items. */
const KINDS = [
  ["strings", "string", DataType.string],
  ["int64s", "int64", DataType.int64],
  ["floats", "float", DataType.float],
] as const;

export const ML_ENCODERS: Readonly<Record<string, Step>> = {
  LabelEncoder: encodeLabels,
  OneHotEncoder: encodeOneHot,
};

export const STANDARD_ENCODERS: Readonly<Record<string, Step>> = { Where: fillText };

interface List {
  readonly items: readonly Cell[];
  readonly dataType: number;
  /** What the operator gives for a key that it lacks, if it says. */
  readonly fallback: Cell | undefined;
}

function readList(operator: Operator, prefix: string): List | undefined {
  const tensor = operator.tensor(`${prefix}_tensor`);
  if (tensor) {
    const fallback = operator.tensor("default_tensor");
    return {
      items: cellsOf(tensor),
      dataType: tensor.dataType ?? 0,
      fallback: fallback && cellsOf(fallback)[0],
    };
  }
  const kind = KINDS.find(([plural]) => operator.has(`${prefix}_${plural}`));
  if (!kind) return undefined;
  const [plural, singular, dataType] = kind;
  const [name, fallback] = [`${prefix}_${plural}`, `default_${singular}`];
  const isText = dataType === DataType.string;
  const items = isText
    ? operator.strings(name)
    : dataType === DataType.float
      ? operator.floats(name)
      : operator.ints(name);
  const given = isText ? operator.string(fallback, "") : operator.number(fallback, 0);
  return { items: Array.from<Cell>(items), dataType, fallback: operator.has(fallback) ? given : undefined };
}

function cellsOf(tensor: Tensor): Cell[] {
  return readLabels(tensor).map((label) => (typeof label === "string" ? label : Number(label)));
}

function encodeLabels(...[[x], operator]: Parameters<Step>): ReturnType<Step> {
  const [keys, values] = [readList(operator, "keys"), readList(operator, "values")];
  if (!x || !keys || values?.items.length !== keys.items.length) return undefined;
  const table = new Map<unknown, Cell | undefined>(keys.items.map((key, i) => [key, values.items[i]]));
  // skl2onnx leaves out the default where scikit-learn refuses an unseen category.
  const lookUp = (cell: unknown): Cell | undefined => (table.has(cell) ? table.get(cell) : values.fallback);
  if (x.kind === "labels") {
    const classes = x.classes.map(lookUp);
    return classes.every((label) => label !== undefined) && { ...x, classes };
  }
  if (x.kind === "constant") {
    const strings = readLabels(x.tensor).map(lookUp);
    const areTexts = strings.every((text) => typeof text === "string");
    return (
      areTexts && { kind: "constant", tensor: { dims: x.tensor.dims, dataType: DataType.string, strings } }
    );
  }
  if (x.kind !== "columns" || x.feeds.length !== 1 || values.dataType === DataType.string) return undefined;
  // An OrdinalEncoder passes a missing value on, but its file gives that the code after the last category's.
  const last = keys.items.at(-1);
  if (table.size > 1 && (last === "nan" || Number.isNaN(last)) && values.items.every(Number.isInteger)) {
    table.set(last, undefined);
  }
  const feed = encoded(x, keys, lookUp);
  return feed && { ...x, dataType: values.dataType, feeds: [feed] };
}

function encodeOneHot(...[[x], operator]: Parameters<Step>): ReturnType<Step> {
  const categories = readList(operator, "cats");
  if (x?.kind !== "columns" || x.feeds.length !== 1 || !categories) return undefined;
  const positions = new Map(categories.items.map((category, position) => [category, position]));
  const unseen = operator.number("zeros", 1) ? -1 : undefined;
  const feed = encoded(x, categories, (cell) => positions.get(cell) ?? unseen);
  if (!feed) return undefined;
  const feeds = categories.items.map((_, own) =>
    withStep(feed, (position) => Number(position === own), { form: "one-hot" }),
  );
  return { kind: "columns", dataType: DataType.float, rank: x.rank + 1, feeds };
}

/** The one feed of `x` after an encoder. Nothing if it has been scaled, as the keys then say nothing of its cells. */
function encoded({ feeds: [feed], dataType }: Columns, keys: List, lookUp: Conversion): Feed | undefined {
  checkCategoryCount(keys.items.length);
  if (feed.form === "scaled" || (dataType === DataType.string) !== (keys.dataType === DataType.string))
    return undefined;
  if (feed.form !== "own") return withStep(feed, lookUp, { form: "encoded" });
  // A float32 key is also listed as the user would write it.
  const own =
    keys.dataType === DataType.float
      ? keys.items.flatMap((key) => [key, asWritten(key as number)])
      : keys.items;
  return withStep(feed, lookUp, { form: "encoded", keys: [...feed.keys, ...own] });
}

/** The shortest number that has this float32, such as 0.1 for 0.10000000149. */
function asWritten(float: number): number {
  for (let digits = 1; digits <= 9; digits++) {
    const short = Number(float.toPrecision(digits));
    if (Math.fround(short) === float) return short;
  }
  return float;
}

/** `Where(isMarker(text), fill, text)`, which is how skl2onnx writes an imputer of text. */
function fillText(...[[flag, constant, x]]: Parameters<Step>): ReturnType<Step> {
  const feedOf = (value: Value | undefined, dataType: number): Feed | undefined =>
    value?.kind === "columns" && value.dataType === dataType && value.feeds.length === 1
      ? value.feeds[0]
      : undefined;
  const [isMarker, text] = [feedOf(flag, DataType.bool), feedOf(x, DataType.string)];
  const [fill, ...more] = constant?.kind === "constant" ? cellsOf(constant.tensor) : [];
  if (!isMarker?.convert || !text || text.convert || isMarker.column !== text.column) return undefined;
  if (typeof fill !== "string" || more.length > 0) return undefined;
  const { convert, keys, stepCount } = isMarker;
  const feed = withStep(text, (cell) => (convert(cell) ? fill : cell), {
    keys,
    marker: keys[0],
    stepCount: stepCount + 1,
  });
  return { ...(x as Columns), feeds: [feed] };
}
