import { createHash } from "node:crypto";
import * as coppice from "coppice";
import { plain } from "../contract/observe";
import { SUBJECTS } from "../contract/subjects";
import { randomTable } from "../support/tables";

const columns = ["continuous", "withMissing", "text", "sparse", "few", "ties", "binary", "clustered"];
const [numbers, two, many] = [0, 2, 5].map((classCount) =>
  randomTable(classCount, { rowCount: 1500, columns, classCount, weights: "spread" }),
);

/** Tables that are long enough for the searches, and options for the kernels, that small models do not reach. */
const FITS = [
  [new coppice.RandomForestClassifier({ nEstimators: 3, oobScore: true, criterion: "entropy" }), many],
  [new coppice.ExtraTreesClassifier({ nEstimators: 2, ccpAlpha: 1e-3 }), two],
  [new coppice.DecisionTreeRegressor({ criterion: "absolute_error", maxLeafNodes: 20 }), numbers],
  [new coppice.DecisionTreeRegressor({ criterion: "poisson", monotonicCst: { x0: 1 } }), numbers],
  [new coppice.HistGradientBoostingClassifier({ maxIter: 2, earlyStopping: true }), many],
  [new coppice.HistGradientBoostingRegressor({ maxIter: 2, loss: "absolute_error" }), numbers],
  [
    new coppice.HistGradientBoostingClassifier({
      maxIter: 2,
      subsample: 0.5,
      maxFeatures: 3,
      splitter: "random",
    }),
    two,
  ],
  [new coppice.AdaBoostClassifier({ nEstimators: 3 }), two],
];

/** A digest of each result of some work that calls every kernel, here and on workers. */
export async function useEveryKernel() {
  const digests = {};
  const note = (title, result) => {
    digests[title] = createHash("sha1").update(JSON.stringify(result)).digest("hex");
  };
  for (const { title, fitted, apply, data } of SUBJECTS) {
    const [model, { X, y }] = [fitted(), data()];
    note(title, [model, plain(apply(model, X, y))]);
  }
  for (const [i, [template, { X, y, w }]] of FITS.entries()) {
    const model = template.clone().fit(X, y, { sampleWeight: w });
    const [rows, chosen] = [X.slice(0, 9), { class: model.classes?.[0] }];
    note(`fit ${i}`, [model, model.predict(X), model.featureImportances, model.apply?.(rows)]);
    note(`workers ${i}`, await template.clone().fitAsync(X, y, { threads: 2 }));
    note(
      `dependence ${i}`,
      ["auto", "recursion"].map((method) =>
        coppice.partialDependence(model, rows, [0, 2], { ...chosen, method }),
      ),
    );
    note(
      `shap ${i}`,
      [null, rows].map((background) => coppice.shapValues(model, rows, { ...chosen, background })),
    );
  }
  const x = two.X.map(([first]) => first);
  const wide = two.X.map((row, i) => Array.from({ length: 40 }, (_, j) => Math.sin(i * j + row[0])));
  note("pruning", new coppice.DecisionTreeClassifier().costComplexityPruningPath(two.X, two.y));
  note("curves", [coppice.impurityCurve(x, two.y), coppice.rocCurve(two.y, x)]);
  note("peaked bins", new coppice.TreeBinner({ monotonic: "peak" }).fit(x, two.y));
  note("optimal bins", new coppice.TreeBinner({ method: "optimal", monotonic: "auto" }).fit(x, two.y));
  note(
    "neighbours",
    [two.X, wide, x.map((value) => [value])].map((X) =>
      new coppice.ADASYN().fitResample(X, two.y).X.column(0),
    ),
  );
  note("wide linear", new coppice.LogisticRegression().fit(wide, many.y));
  const line = new coppice.LogisticRegression({ missing: "impute" });
  const pipeline = new coppice.Pipeline({ fill: new coppice.SimpleImputer({ addIndicator: true }), line });
  pipeline.fit(many.X, many.y, { sampleWeight: many.w });
  note("intervals", pipeline.namedSteps.line.coefficients);
  note("linear shap", coppice.shapValues(pipeline, many.X, { class: pipeline.classes[0] }));
  return digests;
}
