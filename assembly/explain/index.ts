export { addShapByBackground } from "./background";
export { splitLosses } from "./curve";
export { createExplainer, expectedOutput } from "./explainer";
export { addPermutationRises, createPermuter } from "./permutation";
export { addShapByWeights } from "./quadrature";
