export { crc32 } from "./checksum/crc32";
export { Cells, scanCells } from "./encode/scan";
export * from "./linear";
export * from "./neighbors";
export * from "./binning";
export * from "./metrics";
