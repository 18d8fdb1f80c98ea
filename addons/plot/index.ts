/**
 * Pictures of models and results, each a standalone SVG string, and a report that gathers them into an HTML page. They
 * are the same in Node and in browsers.
 *
 * @module coppice/plot
 */

export { type PlotBinsOptions, plotBins } from "./bins/plot-bins.js";
export { plotCalibration } from "./calibration.js";
export { type PlotCoefficientsOptions, plotCoefficients } from "./coefficients.js";
export { type PlotConfusionOptions, plotConfusion } from "./confusion.js";
export { type ImportanceSource, plotImportances } from "./importances.js";
export { plotImpurityCurve } from "./impurity-curve.js";
export type { AxesOptions, ChartOptions, ClassNameOptions, ListOptions, PlotOptions } from "./options.js";
export { type PlotPartialDependenceOptions, plotPartialDependence } from "./partial-dependence.js";
export { plotPrecisionRecall } from "./precision-recall.js";
export { type PlotPredictionsOptions, plotPredictions } from "./predictions.js";
export { type ModelReportOptions, modelReport, type ReportSection } from "./report/model-report.js";
export { plotRoc } from "./roc.js";
export { plotSelectionCurve } from "./selection-curve.js";
export type { Named } from "./series.js";
export { type PlotShapOptions, plotShap } from "./shap.js";
export { type PlotTreeOptions, plotTree } from "./tree/plot-tree.js";
