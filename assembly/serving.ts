// What it takes, beyond the essentials, to load any tree model and predict with it.

export { interpolate } from "./calibration/isotonic";
export { logOddsOfClass } from "./calibration/log-odds";
export { softmaxRows } from "./linear/predict";
export { linkOutputs } from "./predict/link";
export { readVarying } from "./saving/varying";
