// Loads each kind of model and predicts with it, through the same functions as its class but without the class.

import { CoppiceError } from "../../bindings/base/errors.js";
import { aFiniteNumber, aString, oneOf, orNull, type Rule, rule } from "../../bindings/base/rules.js";
import { show } from "../../bindings/base/text.js";
import { conformedColumns } from "../../bindings/data/conformed-columns.js";
import type { Label } from "../../bindings/data/labels.js";
import { likeliest, Probabilities } from "../../bindings/data/matrix.js";
import type { Schema } from "../../bindings/data/schema.js";
import type { TableInput } from "../../bindings/data/table.js";
import type { Task } from "../../bindings/data/task.js";
import { withCheckedCodes } from "../../bindings/models/imported/codes.js";
import { loadImported } from "../../bindings/models/imported/state.js";
import { damaged } from "../../bindings/persistence/container.js";
import type { UncheckedSnapshot } from "../../bindings/persistence/migrate.js";
import { finiteNumbers, SavedState } from "../../bindings/persistence/snapshot.js";
import {
  type BoostingLoss,
  loadAutoBoost,
  loadBoosting,
  REGRESSION_LOSSES,
} from "../../bindings/predictor/boosted.js";
import { aCalibrationMethod, calibrate, loadCurves } from "../../bindings/predictor/decisions/calibration.js";
import {
  type IntervalOptions,
  type Intervals,
  intervalsAround,
  loadIntervals,
} from "../../bindings/predictor/decisions/intervals.js";
import { labelsAt, loadThreshold } from "../../bindings/predictor/decisions/threshold.js";
import { loadForest, loadTree } from "../../bindings/predictor/forests.js";
import { SavedModelState } from "../../bindings/predictor/saved-model.js";
import { predictLabels, predictValues, type TreeModelState } from "../../bindings/predictor/trees.js";
import { loadAdaBoost } from "../../bindings/predictor/votes.js";

/** A model as its file has it. It is opened only if prediction needs it, so a model among the options never is. */
export class Unopened {
  constructor(readonly snapshot: UncheckedSnapshot) {}
}

interface Served {
  readonly schema: Schema;
  /** Empty for regression. */
  readonly classes: readonly Label[];
  /** Each row's number, or its probability of each class. */
  outputs(X: TableInput): Float64Array;
  labels(X: TableInput): Label[];
  intervals?(X: TableInput, options?: IntervalOptions): Intervals;
}

/** `task` is the one that the kind's name ends in. */
type Opener = (saved: SavedModelState, options: SavedState, task: Task) => Served;

const forest: Opener = (saved, options, task) =>
  served(loadForest(saved, task, options.get("nEstimators", aFiniteNumber)));

const search: Opener = (saved, options) => {
  const best = estimatorOf(saved, options, "its best estimator is of another kind");
  // Not needed here, but read so that a file which `loadModel` refuses for its scores is refused too.
  saved.get("scores", finiteNumbers());
  return best;
};

/** By kind. One that ends in `*` stands for both a classifier and a regressor. */
const OPENERS: Readonly<Record<string, Opener>> = {
  "DecisionTree*": (saved, _, task) => served(loadTree(saved, task)),
  "RandomForest*": forest,
  "ExtraTrees*": forest,
  "HistGradientBoosting*": (saved, options, task) => served(loadBoosting(saved, task, lossOf(options, task))),
  "AutoBoost*": (saved, options, task) => served(loadAutoBoost(saved, task, lossOf(options, task))),
  AdaBoostClassifier: (saved) => served(loadAdaBoost(saved)),
  "Imported*"(saved, _, task) {
    const state = loadImported(saved, task);
    return served(state, (X) => withCheckedCodes(state, X));
  },
  GridSearchCV: search,
  RandomizedSearchCV: search,

  CalibratedClassifierCV(saved, options) {
    const estimator = wrapped(saved, options, true);
    const method = options.get("method", aCalibrationMethod);
    const curves = loadCurves(saved, method, estimator.classes.length);
    const calibrated = (X: TableInput): Probabilities =>
      calibrate(method, curves, probabilitiesOf(estimator, X));
    return { ...estimator, outputs: (X) => calibrated(X).data, labels: (X) => likeliest(calibrated(X)) };
  },

  TunedThresholdClassifierCV(saved, options) {
    const estimator = wrapped(saved, options, true);
    const { classes } = estimator;
    const { threshold, positive } = loadThreshold(saved, classes.length);
    return {
      ...estimator,
      labels: (X) => labelsAt(threshold, probabilitiesOf(estimator, X).column(positive), classes, positive),
    };
  },

  ConformalRegressor(saved, options) {
    const estimator = wrapped(saved, options, false);
    const spread = saved.get("spread", orNull(aModel("boosted trees", "HistGradientBoostingRegressor")));
    const state = loadIntervals(
      saved,
      estimator.schema,
      spread && (open(spread) as TreeModelState | undefined),
    );
    return {
      ...estimator,
      intervals(X, given) {
        const columns = conformedColumns(estimator.schema, X);
        return intervalsAround(estimator.outputs(columns), columns, state, given);
      },
    };
  },
};

/** `undefined` if the model is not fitted. */
export function open({ snapshot }: Unopened): (Served & { kind: string }) | undefined {
  const kind = new SavedState(snapshot).get("kind", aString);
  const [, opener] =
    Object.entries(OPENERS).find(([name]) =>
      ["Classifier", "Regressor"].some((ending) => name.replace("*", ending) === kind),
    ) ?? [];
  if (!opener) {
    throw new CoppiceError(
      "UNSUPPORTED",
      `This file holds a ${show(kind)}, but loadPredictor opens only tree models. Use loadModel, from "coppice".`,
    );
  }
  if (snapshot.state === null) return undefined;
  const task = kind.endsWith("Regressor") ? "regression" : "classification";
  return { ...opener(new SavedModelState(snapshot.state), new SavedState(snapshot.options), task), kind };
}

function served(state: TreeModelState, checked = (X: TableInput): TableInput => X): Served {
  return {
    ...state,
    outputs: (X) => predictValues(state, checked(X)),
    labels: (X) => predictLabels(state, checked(X)),
  };
}

function lossOf(options: SavedState, task: Task): BoostingLoss {
  return task === "regression" ? options.get("loss", oneOf(...REGRESSION_LOSSES)) : "log_loss";
}

function probabilitiesOf({ outputs, classes }: Served, X: TableInput): Probabilities {
  return new Probabilities(outputs(X), classes);
}

function aModel(expected: string, kind?: string): Rule<Unopened> {
  return rule(expected, (value) => value instanceof Unopened && (!kind || value.snapshot.kind === kind));
}

/** The fitted model inside a workflow, which must be of the kind that its options name. */
function estimatorOf(saved: SavedState, options: SavedState, fault: string): Served {
  const estimator = open(saved.get("estimator", aModel("a fitted estimator")));
  if (!estimator) throw damaged('its field "estimator" is not a fitted estimator.');
  saved.require(estimator.kind === options.get("estimator", aModel("an estimator")).snapshot.kind, fault);
  return estimator;
}

function wrapped(saved: SavedState, options: SavedState, isClassifier: boolean): Served {
  const fault = "its fitted estimator is of another kind";
  const estimator = estimatorOf(saved, options, fault);
  saved.require(estimator.classes.length > 0 === isClassifier, fault);
  return estimator;
}
