export { createPartition, extendPartition, tracePartition } from "./partition";
