export { addShapByBackground } from "./background";
export { keepCuts, splitLosses } from "./curve";
export {
  addDependenceByRows,
  addDependenceByWeights,
  addWeighted,
  createAxis,
  createDependence,
  takeDependence,
} from "./dependence";
export { createExplainer, expectedOutput } from "./explainer";
export { addPermutationRises, createPermuter } from "./permutation";
export { addShapByWeights } from "./quadrature";
export { addByGroup } from "./regroup";
