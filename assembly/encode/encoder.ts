// Turns a column of numbers into rank codes: the distinct values in ascending order, and for each row the
// position of its value among them. A missing value gets the code after the last. Growth sees only codes.

import { create, reserve } from "../memory/reserve";
import { View } from "../memory/view";
import { orderedBits, payloadAt, Sorter } from "../sort/sort";

/** A column with more distinct values than this is sorted whole. */
const MAX_HASHED = 4096;
/** Distinct values are few enough to hash while they stay under this share of the rows. */
const ROWS_PER_HASHED = 4;


@final
@unmanaged
export class Encoder {
  rowCount: i32;
  cells: View<f64>;
  /** Written as 32-bit codes and then narrowed in place. */
  codes: View<u32>;
  codeBytes: i32;
  values: View<f64>;
  sorter: Sorter;
  /** An open-addressed table of 1 + a position in `distinct`; 0 is free. */
  slots: View<u16>;
  distinct: View<f64>;
  distinctCodes: View<u32>;
}

export function createEncoder(rowCount: i32): Encoder {
  const encoder = create<Encoder>();
  encoder.rowCount = rowCount;
  encoder.cells = reserve<f64>(rowCount);
  encoder.codes = reserve<u32>(rowCount);
  encoder.values = reserve<f64>(rowCount);
  encoder.sorter = Sorter.create(rowCount);
  encoder.slots = reserve<u16>(4 * MAX_HASHED);
  encoder.distinct = reserve<f64>(MAX_HASHED);
  encoder.distinctCodes = reserve<u32>(MAX_HASHED);
  return encoder;
}

/** Where the caller writes the column. */
export function encoderCells(encoder: Encoder): View<f64> {
  return encoder.cells;
}

export function encoderValues(encoder: Encoder): View<f64> {
  return encoder.values;
}

export function encoderCodes(encoder: Encoder): View<u32> {
  return encoder.codes;
}

export function encoderCodeBytes(encoder: Encoder): i32 {
  return encoder.codeBytes;
}

/** Encodes the cells and returns the number of distinct values. */
export function encodeColumn(encoder: Encoder): i32 {
  const rowCount = encoder.rowCount;
  const distinctCount = findDistinct(encoder);
  let highestCode: u32;
  if (distinctCount > 0) {
    highestCode = rank(encoder, encoder.distinct, distinctCount, encoder.distinctCodes);
    translate(encoder.codes, rowCount, encoder.distinctCodes);
  } else {
    highestCode = rank(encoder, encoder.cells, rowCount, encoder.codes);
  }
  encoder.codeBytes = rowCount * narrow(encoder.codes, rowCount, highestCode);
  // The highest code is a value's unless it is that of the missing ones.
  return highestCode + i32(!isNaN(encoder.values[highestCode]));
}

/**
 * Encodes some `rows` of a column that is encoded already, as `encodeColumn` would their cells, but with no sort.
 * `ranks` is scratch for one more entry than the column has values.
 */
export function encodeRows(
  encoder: Encoder,
  rows: View<i32>,
  columnCodes: usize,
  width: i32,
  columnValues: View<f64>,
  missingCode: i32,
  ranks: View<u32>,
): i32 {
  const rowCount = encoder.rowCount;
  const codes = encoder.codes;
  // Keeps the low `width` bytes of a 32-bit load.
  const mask = u32.MAX_VALUE >> (32 - 8 * width);
  ranks.clear(missingCode + 1);
  for (let i = 0; i < rowCount; i++)
    ranks[(codes[i] = load<u32>(columnCodes + <usize>(rows[i] * width)) & mask)] = 1;
  let valueCount = 0;
  for (let code = 0; code < missingCode; code++) {
    const isPresent = ranks[code];
    encoder.values[valueCount] = columnValues[code];
    ranks[code] = valueCount;
    valueCount += isPresent;
  }
  const highestCode = valueCount - 1 + ranks[missingCode];
  ranks[missingCode] = valueCount;
  translate(codes, rowCount, ranks);
  encoder.codeBytes = rowCount * narrow(codes, rowCount, highestCode);
  return valueCount;
}

/** Numbers each cell by its value's first appearance. Gives up, returning 0, when values are many. */
function findDistinct(encoder: Encoder): i32 {
  const rowCount = encoder.rowCount;
  const cells = encoder.cells.cast<u64>();
  const distinct = encoder.distinct.cast<u64>();
  const codes = encoder.codes;
  const slots = encoder.slots;
  const limit = min(rowCount / ROWS_PER_HASHED, MAX_HASHED);
  // A power of two, at least four slots per value.
  const slotBits = 32 - clz(4 * max(limit, 1) - 1);
  const mask = (1 << slotBits) - 1;
  slots.clear(mask + 1);
  let count = 0;
  for (let row = 0; row < rowCount; row++) {
    const bits = cells[row];
    // Fibonacci hashing: the top bits of a product with 2⁶⁴ over the golden ratio.
    let slot = <i32>(((bits ^ (bits >> 32)) * 0x9e3779b97f4a7c15) >> (64 - slotBits));
    let found = <i32>slots[slot];
    while (found != 0 && distinct[found - 1] != bits) {
      slot = (slot + 1) & mask;
      found = slots[slot];
    }
    if (found == 0) {
      if (count == limit) return 0;
      distinct[count] = bits;
      found = ++count;
      slots[slot] = <u16>found;
    }
    codes[row] = found - 1;
  }
  return count;
}

/** Writes each cell's code and each code's value. Returns the highest code. */
function rank(encoder: Encoder, cells: View<f64>, count: i32, codes: View<u32>): u32 {
  encoder.sorter.sortValues(cells, count);
  const items = encoder.sorter.items;
  const values = encoder.values;
  let previous = orderedBits(cells[payloadAt(items, 0)]);
  let code = 0;
  for (let i = 0; i < count; i++) {
    const position = payloadAt(items, i);
    const value = cells[position];
    const bits = orderedBits(value);
    code += i32(bits != previous);
    previous = bits;
    // Adding 0 turns -0 into 0.
    values[code] = value + 0.0;
    codes[position] = code;
  }
  return code;
}

function translate(codes: View<u32>, count: i32, table: View<u32>): void {
  for (let row = 0; row < count; row++) codes[row] = table[codes[row]];
}

/** Packs the codes into the fewest bytes that hold them, and returns that width. */
function narrow(codes: View<u32>, count: i32, highestCode: u32): i32 {
  if (highestCode > u16.MAX_VALUE) return 4;
  const halves = codes.cast<u16>();
  for (let row = 0; row < count; row += 8) {
    halves.setVector(row, i16x8.narrow_i32x4_u(codes.vectorAt(row), codes.vectorAt(row + 4)));
  }
  if (highestCode > u8.MAX_VALUE) return 2;
  const bytes = codes.cast<u8>();
  for (let row = 0; row < count; row += 16) {
    bytes.setVector(row, i8x16.narrow_i16x8_u(halves.vectorAt(row), halves.vectorAt(row + 8)));
  }
  return 1;
}
