/**
 * Opens the files of XGBoost and LightGBM as Coppice models.
 *
 * @module coppice/import
 */

export { fromLightgbm } from "./lightgbm/from-lightgbm.js";
export type { Importer, ImportOptions, ModelFile } from "./options.js";
export { fromXgboost, type XgboostOptions } from "./xgboost/from-xgboost.js";
