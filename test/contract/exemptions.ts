// The clauses of the contract that do not hold for some component, and why.

const WEIGHTS = ["weights", "repeats", "absent"];

/** Each is the titles that it covers, the topics that they are excused from, and the reason. */
const EXEMPTIONS = [
  [
    /SMOTE|ADASYN|Fold|Split/,
    ["state", "refit", "columns", ...WEIGHTS],
    "it learns nothing and takes no weights",
  ],
  [/Fold|Split/, ["cells"], "it counts the rows of X and reads no cell"],
  [/^(Group)?KFold|Split|Date|Imputer|Scaler/, ["target"], "it ignores y"],
  [/LabelEncoder/, ["table", "cells", "columns", ...WEIGHTS], "it takes labels alone"],
  [/Imported/, ["refit"], "it comes from a file and cannot be fitted"],
  [/sampled/, WEIGHTS, "a sampler's new rows have no weight, so weights are refused"],
  [/RandomForest/, ["repeats"], "a bootstrap sample draws from rows, not from weight"],
  [
    /BoostingClassifier two/,
    ["repeats"],
    "early stopping holds out rows, and a repeated row would be on both sides",
  ],
  [
    /AutoBoost|Conformal|CV|FeatureSelector|Scorecard$/,
    ["repeats"],
    "folds deal out rows, and a repeated row would be on both sides",
  ],
  [/Fold|Split|Date|Imputer|Scaler|Encoder/, ["spelling"], "it learns nothing from what the labels mean"],
  [/LabelEncoder/, ["workers"], "it only sorts labels"],
  [/SMOTE|ADASYN|Fold|Split|Imported/, ["workers"], "it has no fit"],
];

/** Why `topic` does not apply to a subject, or `undefined` if it does. */
export function exemption({ title }, topic) {
  return EXEMPTIONS.find(([titles, topics]) => titles.test(title) && topics.includes(topic))?.[2];
}
