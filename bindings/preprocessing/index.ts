export { LabelEncoder } from "./label-encoder.js";
