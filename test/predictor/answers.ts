import { CoppiceError } from "coppice";

const TREES = /^(DecisionTree|RandomForest|ExtraTrees|HistGradientBoosting|AutoBoost|AdaBoost|Imported)/;
const WRAPPERS = /^(Calibrated|TunedThreshold|Conformal|GridSearch|RandomizedSearch)/;

/** Whether `loadPredictor` is to open this model. */
export function isServed({ kind, options }) {
  return TREES.test(kind) || (WRAPPERS.test(kind) && isServed(options.estimator));
}

/** All that a model and its predictor have in common, with each refusal as its code and message. */
export function answersOf(model, X) {
  const answer = (method, ...options) => {
    try {
      return model[method](X, ...options);
    } catch (error) {
      if (error instanceof CoppiceError) return `${error.code}: ${error.message}`;
      throw error;
    }
  };
  const { kind, task, featureNamesIn } = model;
  return {
    kind,
    task,
    featureNamesIn,
    predict: answer("predict"),
    ...(task === "classification" && { classes: model.classes, predictProba: answer("predictProba") }),
    ...(kind === "ConformalRegressor" && {
      intervals: [undefined, { coverage: 0.6 }, { coverage: 0.9999 }, { coverage: 90 }].map((options) =>
        answer("predictInterval", options),
      ),
    }),
  };
}
