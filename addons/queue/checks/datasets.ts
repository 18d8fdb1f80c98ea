// Checks an encoded dataset, and the settings with which kernels grow trees on it.

import { isAscending } from "../../../bindings/base/arrays.js";
import {
  aBoolean,
  arrayOf,
  instanceOf,
  numberFrom,
  numberWhere,
  oneOf,
  orNull,
  type Rule,
  rule,
  wholeNumber,
} from "../../../bindings/base/rules.js";
import { LIMITS } from "../../../bindings/data/limits.js";
import type { DatasetInput } from "../../../bindings/engine/dataset.js";
import type { EncodedColumn } from "../../../bindings/engine/encode.js";
import type { GrowInput } from "../../../bindings/engine/grow-job.js";
import { Criterion, type GrowSettings } from "../../../bindings/generated/kernels.js";
import type { MembersInput } from "../../../bindings/models/ensembles/auto-fit.js";
import { CLASSIFIER_RULES, REGRESSOR_RULES } from "../../../bindings/models/ensembles/boosting-options.js";
import { checkTargets } from "../../../bindings/models/ensembles/boosting-plan.js";
import { checkCounts } from "../../../bindings/models/trees/training.js";
import { checkFields, demand, isIndexBelow, listOf, numbers, rulesOf } from "./rules.js";
import { checkFolds } from "./tables.js";

const aShare = numberWhere("a share", (value) => value > 0 && value <= 1);

export function checkGrowInput({ dataset, settings }: GrowInput): void {
  checkDataset(dataset);
  const { gini, entropy, squared_error, poisson, absolute_error } = Criterion;
  const byTask = dataset.classCount > 0 ? [gini, entropy] : [squared_error, poisson];
  const rules: Record<keyof GrowSettings, Rule<unknown>> = {
    criterion: dataset.byTarget ? oneOf(absolute_error) : oneOf(...byTask),
    isRandom: aBoolean,
    maxFeatures: wholeNumber(1, dataset.categoryCounts.length),
    maxExactCategories: wholeNumber(0),
    maxDepth: wholeNumber(1),
    maxLeaves: wholeNumber(2),
    minSplitRows: wholeNumber(2),
    minLeafRows: wholeNumber(1),
    minLeafShare: numberFrom(0, 0.5),
    minImpurityDecrease: numberFrom(0),
    ccpAlpha: numberFrom(0),
    draws: wholeNumber(0, dataset.targets.length),
    balancesClasses: dataset.classCount > 0 && settings?.draws > 0 ? aBoolean : oneOf(false),
    seed: wholeNumber(0, 2 ** 32 - 1),
  };
  checkFields("its settings", settings, rules);
  if (settings.criterion === poisson) checkCounts(dataset);
}

export function checkMembersInput({ dataset, members }: MembersInput): void {
  checkDataset(dataset);
  demand(dataset.classCount !== 1 && !dataset.byTarget, "its dataset");
  checkFolds(members, dataset.targets.length);
  const { classWeight, ...ofClassifier } = CLASSIFIER_RULES;
  const declared = rulesOf(dataset.classCount > 0 ? ofClassifier : REGRESSOR_RULES);
  for (const { options, train, test } of members) {
    checkFields("a member", options, {
      ...declared,
      treeFeatureShare: rule("a share", (value) => value === undefined || aShare.accepts(value)),
    });
    checkTargets(options, dataset);
    const isTaken = new Uint8Array(dataset.targets.length);
    const isUsable = (row: number): boolean => dataset.weights[row] > 0 && isTaken[row]++ === 0;
    demand(train.every(isUsable) && test.every((row) => dataset.weights[row] > 0), "a member's list of rows");
  }
}

function checkDataset(dataset: DatasetInput): void {
  checkFields("its dataset", dataset, {
    targets: instanceOf(Float64Array, "numbers"),
    classCount: wholeNumber(0, LIMITS.classes),
    categoryCounts: arrayOf(wholeNumber(0, LIMITS.categories + 1)),
    directions: arrayOf(dataset?.classCount > 2 ? oneOf(0) : oneOf(-1, 0, 1)),
  });
  const { targets, classCount, categoryCounts, directions } = dataset;
  const rowCount = targets.length;
  checkFields("its dataset", dataset, {
    columns: listOf(categoryCounts.length),
    directions: listOf(categoryCounts.length),
    targets: numbers(Float64Array, null, classCount > 0 ? isIndexBelow(classCount) : Number.isFinite),
    weights: numbers(Float64Array, rowCount, (weight) => weight >= 0 && Number.isFinite(weight)),
    keepRates: classCount > 0 ? orNull(numbers(Float64Array, classCount, aShare.accepts)) : oneOf(null),
    byTarget: classCount > 0 ? oneOf(false) : aBoolean,
  });
  // Validation rows may have joined the training rows, so there can be twice the limit.
  const hasWeight = dataset.weights.some((weight) => weight > 0);
  demand(hasWeight && categoryCounts.length > 0 && rowCount <= 2 * LIMITS.rows, "its dataset");
  categoryCounts.forEach((categoryCount, j) => {
    demand(categoryCount === 0 || directions[j] === 0, '"directions" of its dataset');
    checkColumn((dataset.columns as readonly EncodedColumn[])[j], rowCount, categoryCount);
  });
}

function checkColumn(column: EncodedColumn, rowCount: number, categoryCount: number): void {
  checkFields("a column", column, {
    codes: instanceOf(Uint8Array, "bytes"),
    values: instanceOf(Float64Array, "numbers"),
  });
  const { codes, values } = column;
  // Ascending numbers are all finite if the first and the last are.
  const areInRange =
    categoryCount > 0
      ? values.every(isIndexBelow(categoryCount))
      : [values.at(0) ?? 0, values.at(-1) ?? 0].every(Number.isFinite);
  demand(values.length <= rowCount && isAscending(values) && areInRange, '"values" of a column');
  const type = [Uint8Array, Uint16Array, Uint32Array].find(
    ({ BYTES_PER_ELEMENT }) => BYTES_PER_ELEMENT * rowCount === codes.length,
  );
  demand(type !== undefined, '"codes" of a column');
  const ranks = new type(codes.buffer as ArrayBuffer, codes.byteOffset, rowCount);
  let highest = 0;
  for (let row = 0; row < rowCount; row++) if (ranks[row] > highest) highest = ranks[row];
  // The code after the last value's stands for a missing one.
  demand(highest === values.length || highest === values.length - 1, '"codes" of a column');
}
