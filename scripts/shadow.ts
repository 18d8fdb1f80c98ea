// The shadow map of a checked build: one byte per line of linear memory, which is 0 unless kernels may use the line.

export const LINE_BYTES = 64;
/** The map lies in the memory itself, after the page of constants, so that workers see it too. */
export const SHADOW_START = 65_536;
export const SHADOW_BYTES = 2 ** 32 / LINE_BYTES;
export const CHECKED_FILE = "build/checked.wasm";
