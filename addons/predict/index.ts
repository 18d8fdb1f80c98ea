/**
 * Predicts with a saved tree model, in a fraction of the code that fitting takes.
 *
 * @module coppice/predict
 */

export { setWasmModule } from "../../bindings/runtime/module.js";

// The export above comes first so that a bundle starts with the inlined core, which gzip then compresses better.

export { CoppiceError } from "../../bindings/base/errors.js";
export { loadPredictor, type Predictor } from "./load-predictor.js";
