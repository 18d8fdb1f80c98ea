import { exportText, loadModel, partialDependence, saveModel, shapValues } from "coppice";
import { toOnnx } from "coppice/onnx";
import { plotBins, plotCoefficients, plotImportances, plotSelectionCurve, plotTree } from "coppice/plot";
import { toSql } from "coppice/sql";
import { expect } from "vitest";
import { plain } from "../contract/observe";
import { attempt, checkFinite, checkPredictions, REFUSED } from "./support";

const PLOTS = [plotTree, plotImportances, plotBins, plotCoefficients, plotSelectionCurve];

/** Puts a model to every use. Each may be refused, but none may crash or give nonsense. */
export function use(model, X, y) {
  plain(model);
  if (model.predict) checkPredictions(model, X);
  const chosen = { class: attempt(() => model.task === "classification" && model.classes[0]) };
  if (chosen.class === REFUSED || chosen.class === false) chosen.class = null;
  const finiteResults = {
    importances: () => model.featureImportances,
    transform: () => model.transform?.(model.kind === "LabelEncoder" ? y : X),
    points: () => [model.predictPoints?.(X), model.pointsByColumn?.(X), model.reasons?.(X)],
    stages: () => [model.stagedPredict?.(X).next().value, model.stagedPredictProba?.(X).next().value],
    intervals: () => model.predictInterval?.(X, { coverage: 0.5 }),
    resample: () => model.fitResample?.(X, y),
    shap: () => shapValues(model, X, chosen),
    "shap with a background": () => shapValues(model, X, { ...chosen, background: X.slice(0, 2) }),
    "partial dependence": () => partialDependence(model, X, 0, { ...chosen, gridResolution: 2 }).average,
    leaves: () => (model.predict ? model.apply?.(X) : null),
  };
  for (const [name, action] of Object.entries(finiteResults)) checkFinite(attempt(action), name);
  for (const action of [exportText, toOnnx, () => model.decisionPath?.(X)]) attempt(() => action(model));
  const sql = attempt(() => toSql(model, { dialect: "spark", table: "rows" }));
  expect(String(sql)).not.toMatch(/(NaN|Infinity|undefined)D\b/);
  for (const plot of PLOTS)
    expect(String(attempt(() => plot(model))), plot.name).not.toMatch(/="[^"]*\bNaN\b/);
  const saved = attempt(() => saveModel(model));
  if (saved !== REFUSED) expect(Buffer.from(saved).equals(saveModel(loadModel(saved)))).toBe(true);
}
