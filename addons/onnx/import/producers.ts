// What each converter is known to get wrong. Where its file shows that, the import corrects it or refuses.

import { isPlainObject } from "../../../bindings/base/rules.js";
import { show } from "../../../bindings/base/text.js";
import { damagedFile, type ModelFile, unsupportedFile } from "../format.js";
import { rounded } from "./feed.js";
import type { GraphModel } from "./graph.js";
import type { TreeTable } from "./tree-table.js";

const OWN_FILES =
  "For XGBoost and LightGBM, open the library's own file with fromXgboost or fromLightgbm of coppice/import.";

export interface Producer {
  /** What to do about any file of this converter that cannot be read. */
  readonly advice?: string;
  /** If the table lacks its model's routes of missing values: why, and what to do. */
  lostRoutes?(table: TreeTable): string | undefined;
  /** Gives the model as its own library has it. */
  correct?(model: GraphModel): GraphModel;
  /** Refuses a table that differs from the original model. It runs last, so it may assume that the trees are valid. */
  check?(table: TreeTable): void;
}

export function producerOf(file: ModelFile): Producer {
  if (file.producer === "skl2onnx") return scikitLearn(file);
  if (file.producer === "OnnxMLTools") return onnxmltools(file);
  return file.producer === "CatBoost" ? { correct: (model) => correctCatboost(model, file) } : {};
}

function scikitLearn({ graph }: ModelFile): Producer {
  // Histogram boosting keeps its routes. So do XGBoost, whose tests are "<", and LightGBM in a pipeline.
  const isHistogram = graph?.name?.startsWith("ONNX(HistGradientBoosting");
  return {
    lostRoutes: ({ modes, missingIsTrue }) =>
      isHistogram || modes.includes("BRANCH_LT") || missingIsTrue.some((route) => route !== 0)
        ? undefined
        : "skl2onnx does not write where scikit-learn's trees send a missing value. Export a pipeline that starts " +
          'with SimpleImputer, or add the routes to the file as "Missing values" in docs/onnx.md shows.',
    correct(model) {
      // A file for float64 still has float32 thresholds, and unlike scikit-learn does not round the cells to meet them.
      for (const { table } of model.scores.parts) {
        if (table.areValuesFloat32) table.feeds = table.feeds.map(rounded);
      }
      return model;
    },
    check(table) {
      checkDenseTraining(table);
      checkNoLostCategories(table);
    },
  };
}

/** XGBoost takes the zeros of a sparse matrix as missing, and so parts a one-hot column above 1. */
function checkDenseTraining(table: TreeTable): void {
  const partsZeros = (mode: string, row: number): boolean =>
    mode === "BRANCH_LT" && table.feedAt(row).form === "one-hot" && table.values[row] > 1;
  if (!table.modes.some(partsZeros)) return;
  throw unsupportedFile(
    "XGBoost was fitted on a sparse matrix, whose zeros it takes as missing, and the file gives it plain zeros. " +
      "Fit with sparse_output=False in the OneHotEncoder",
  );
}

/** skl2onnx writes a split by categories as `x <= 0`. No real tree repeats a test on one path, so a repeat shows this. */
function checkNoLostCategories(table: TreeTable): void {
  const { modes, values, features, missingIsTrue, trueRows, falseRows } = table;
  if (modes.includes("BRANCH_EQ")) return;
  const onPath = new Set<number>();
  // A depth-first walk. `~row`, which is negative, marks the end of that row's subtree.
  const pending = [...table.roots];
  for (let item = pending.pop(); item !== undefined; item = pending.pop()) {
    const row = item < 0 ? ~item : item;
    if (modes[row] === "LEAF") continue;
    // One number for a column and its route of missing values.
    const test = 2 * features[row] + Math.sign(missingIsTrue[row]);
    if (item < 0) {
      onPath.delete(test);
      continue;
    }
    if (modes[row] === "BRANCH_LEQ" && values[row] === 0) {
      if (onPath.has(test)) {
        throw unsupportedFile(
          "skl2onnx has left out the categories of histogram boosting's categorical_features. Fit without that " +
            "option, after a OneHotEncoder or a TargetEncoder",
        );
      }
      onPath.add(test);
      pending.push(~row);
    }
    pending.push(trueRows[row], falseRows[row]);
  }
}

function onnxmltools({ producerVersion = "" }: ModelFile): Producer {
  const isEarly = /^(0\.|1\.\d\.)/.test(`${producerVersion}.`);
  return {
    advice: OWN_FILES,
    lostRoutes({ modes, hasRoutes }) {
      if (!hasRoutes) return `The file does not say where a missing value goes. ${OWN_FILES}`;
      const isWrong = isEarly && modes.includes("BRANCH_LEQ");
      return isWrong
        ? `onnxmltools ${producerVersion} may write wrong routes for LightGBM's missing values. ${OWN_FILES}`
        : undefined;
    },
    correct(model) {
      // In random-forest mode it divides by 100, however many trees there are.
      const { divisor, parts } = model.scores;
      const treeCount = parts.reduce((count, { table }) => count + table.roots.length, 0);
      if (divisor === 1 || divisor === treeCount) return model;
      throw unsupportedFile(`it divides the sum of ${treeCount} trees by ${divisor}`);
    },
  };
}

/** CatBoost's metadata has its settings, which its graph does not always follow. */
function correctCatboost(model: GraphModel, { metadata = [] }: ModelFile): GraphModel {
  const entries = new Map(metadata.map(({ key, value = "" }) => [key, value]));
  const loss = recordIn(recordIn(entries.get("params")).loss_function).type;
  if (loss === "MultiLogloss" || loss === "MultiCrossEntropy") {
    throw unsupportedFile(`CatBoost's ${loss} gives a row several labels, and a model here gives one`);
  }
  const threshold = entries.get("binclass_probability_threshold");
  if (threshold !== undefined && Number(threshold) !== 0.5) {
    throw unsupportedFile(
      `CatBoost chooses this model's class at a probability of ${show(threshold)}, and its file at one half. Call ` +
        "set_probability_threshold(0.5) before you export it, and compare predictProba with your own threshold",
    );
  }
  const { classes_count: count, class_to_label: fitted } = recordIn(entries.get("class_params"));
  if (Array.isArray(fitted) && fitted.length < Number(count)) {
    throw unsupportedFile(
      "some of CatBoost's classes_count had no rows, so its file gives the scores to the wrong classes. Fit without that option",
    );
  }
  const { scores } = model;
  // CatBoost's own predict takes the exponential, and its predict_proba each class's sigmoid.
  const isCount = (loss === "Poisson" || loss === "Tweedie") && scores.link === "Identity";
  const link = isCount
    ? "Exp"
    : loss === "MultiClassOneVsAll" && scores.link === "Softmax"
      ? "Logistic"
      : scores.link;
  return { ...model, scores: { ...scores, link } };
}

/** An object, or its JSON. Anything else is an empty one. */
function recordIn(value: unknown): Record<string, unknown> {
  if (typeof value !== "string") return isPlainObject(value) ? value : {};
  try {
    const parsed: unknown = JSON.parse(value);
    return isPlainObject(parsed) ? parsed : {};
  } catch (cause) {
    throw damagedFile("CatBoost's settings in its metadata are not JSON", cause);
  }
}
