// The kernels that neither a program with only forests nor one that only predicts needs.

export * from "./binning";
export * from "./boost";
export * from "./calendar";
export * from "./calibration";
export { encodeRows } from "./encode/encoder";
export * from "./explain";
export * from "./linear";
export * from "./metrics";
export * from "./neighbors";
export * from "./sampling";
export * from "./scaling";
export { codeDistinct, Distinct } from "./saving/distinct";
export * from "./scan";
