export { poolViolators } from "./isotonic";
export { crossEntropy } from "./log-odds";
