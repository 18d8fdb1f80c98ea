// The columns that a query adds to the table's.

import type { Label } from "../../bindings/data/labels.js";
import { stateOf } from "../../bindings/models/base/model.js";
import { type Binning, NO_BIN } from "../../bindings/models/binning/binning.js";
import type { TreeBinner, TreeDiscretizer } from "../../bindings/models/binning/index.js";
import type { BinOutput } from "../../bindings/models/binning/tree-binner.js";
import type { Output, Sql } from "./dialects/dialect.js";
import { readFeatures } from "./input/read.js";
import type { Frame } from "./input/values.js";
import { binOutput, writeBin } from "./models/bins.js";
import { chosenClass, type Scores } from "./models/scores.js";
import type { Query } from "./query.js";

/** PostgreSQL cuts a name off after 63 bytes. This leaves room for the `_` that sets it apart from the table's. */
const MAX_OUTPUT_NAME_BYTES = 60;

export function scoreOutputs(query: Query, scores: Scores, coverage: number): Output[] {
  const { classes, values } = scores;
  if (classes.length === 0) {
    const ends = scores.interval?.(coverage) ?? [];
    const names = ["prediction", "prediction_lower", "prediction_upper"];
    return [...values, ...ends].map((value, i) => ({ name: names[i], value }));
  }
  const names = namesFor("probability", classes);
  return [
    { name: "prediction", value: chosenClass(query, scores), choices: labelLiterals(query, classes) },
    ...values.map((value, k) => ({ name: names[k], value })),
    ...(scores.points ? [{ name: "points", value: scores.points }] : []),
  ];
}

export function binnerOutputs(query: Query, binner: TreeBinner, frame: Frame): Output[] {
  const { schema, binning } = stateOf(binner);
  const bin = writeBin(query, binning, readFeatures(query, frame, schema)[0]);
  const positions = positionsOf(binning);
  return [
    {
      name: "prediction",
      value: `COALESCE(${bin}, ${positions.length})`,
      choices: [...positions, String(NO_BIN)],
    },
    binColumn(query, "label", binning, bin, "label"),
    ...(binning.woes.length > 0 ? [binColumn(query, "woe", binning, bin, "woe")] : []),
  ];
}

export function discretizerOutputs(query: Query, discretizer: TreeDiscretizer, frame: Frame): Output[] {
  const { schema, binnings } = stateOf(discretizer);
  const names = namesFor("bin", schema.names);
  return readFeatures(query, frame, schema).flatMap((sql, j) => {
    const binning = binnings[j];
    return binning
      ? binColumn(query, names[j], binning, writeBin(query, binning, sql), discretizer.options.output)
      : [];
  });
}

function binColumn(query: Query, name: string, binning: Binning, bin: Sql, output: BinOutput): Output {
  if (output === "index") return { name, value: bin, choices: positionsOf(binning) };
  const value = binOutput(query, binning, bin, output);
  if (value.type !== "text") return { name, value: value.sql };
  return { name, value: value.sql, choices: value.texts.map((text) => query.text(text as string)) };
}

/** As literals, so that the column holds integers. */
function positionsOf({ counts }: Binning): Sql[] {
  return Array.from(counts.keys(), String);
}

/** `prefix_item` for each item or, where an engine could not tell those apart, `prefix_0` and so on. */
function namesFor(prefix: string, items: readonly Label[]): string[] {
  const names = items.map((item) => `${prefix}_${item}`);
  const encoder = new TextEncoder();
  const areUsable =
    new Set(names.map((name) => name.toLowerCase())).size === names.length &&
    names.every((name) => encoder.encode(name).length <= MAX_OUTPUT_NAME_BYTES);
  return areUsable ? names : names.map((_, position) => `${prefix}_${position}`);
}

function labelLiterals(query: Query, classes: readonly Label[]): Sql[] {
  const areWhole = classes.every(Number.isSafeInteger);
  return classes.map((label) => {
    if (typeof label === "string") return query.text(label);
    return typeof label === "number" && !areWhole ? query.number(label) : String(label).toUpperCase();
  });
}

/** Gives a trailing `_` to each output whose name one of the table's `columns` has. */
export function withFreeNames(outputs: readonly Output[], columns: readonly string[]): Output[] {
  const taken = new Set(columns.map((name) => name.toLowerCase()));
  return outputs.map((output) => {
    let { name } = output;
    while (taken.has(name.toLowerCase())) name += "_";
    taken.add(name.toLowerCase());
    return { ...output, name };
  });
}
