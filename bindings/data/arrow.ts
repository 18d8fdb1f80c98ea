// Reads Apache Arrow tables by their shape, so that the package does not depend on Arrow. Libraries and their
// options disagree on what a cell with a unit or a scale comes out as, so those are read from the buffers,
// whose layout the format fixes.

import type { ColumnType } from "./column.js";
import type { Source } from "./source.js";

/** The part of an Apache Arrow table that Coppice reads. */
export interface ArrowTable {
  readonly numRows: number;
  readonly schema: {
    readonly fields: readonly { readonly name: string; readonly type: { readonly typeId: number } }[];
  };
  getChildAt(index: number): Iterable<unknown> | null;
}

interface ArrowType {
  readonly typeId: number;
  readonly bitWidth?: number;
  readonly scale?: number;
  readonly unit?: number;
  /** The type of a dictionary's values. */
  readonly dictionary?: ArrowType;
  readonly children?: readonly { readonly type: ArrowType }[];
}

interface ArrowVector extends Iterable<unknown> {
  readonly length: number;
  readonly type: ArrowType;
  readonly data: readonly Chunk[];
}

/** One record batch's part of a vector. apache-arrow has `getValid`, and flechette `isValid`. */
interface Chunk {
  readonly length: number;
  readonly nullCount: number;
  readonly values: ArrayBufferView & ArrayLike<number | bigint>;
  readonly dictionary: ArrowVector;
  /** Of run-end encoding: the row at which each run ends, and its value. */
  readonly children: readonly [Chunk, Chunk];
  getValid?(index: number): boolean;
  isValid?(index: number): boolean;
}

/** The type ids of Arrow's schema. A dictionary's is the libraries' own. */
const TYPE = {
  dictionary: -1,
  int: 2,
  float: 3,
  utf8: 5,
  bool: 6,
  decimal: 7,
  date: 8,
  time: 9,
  timestamp: 10,
  duration: 18,
  largeUtf8: 20,
  runEndEncoded: 22,
  utf8View: 24,
} as const;

/** Integers are left to their cells, because those past 2^53 are codes. */
const COLUMN_TYPES = new Map<number, ColumnType>([
  [TYPE.float, "number"],
  [TYPE.decimal, "number"],
  [TYPE.time, "number"],
  [TYPE.duration, "number"],
  [TYPE.utf8, "text"],
  [TYPE.largeUtf8, "text"],
  [TYPE.utf8View, "text"],
  [TYPE.bool, "boolean"],
  [TYPE.date, "date"],
  [TYPE.timestamp, "date"],
]);

export function isArrowTable(value: object): value is ArrowTable {
  const { getChildAt, schema } = value as Partial<ArrowTable>;
  return typeof getChildAt === "function" && Array.isArray(schema?.fields);
}

export function isArrowVector(value: unknown): value is ArrowVector {
  const { data, type } = (value ?? {}) as Partial<ArrowVector>;
  return typeof type?.typeId === "number" && Array.isArray(data);
}

export function arrowSource(table: ArrowTable): Source {
  const { fields } = table.schema;
  return {
    names: fields.map(({ name }) => name),
    rowCount: table.numRows,
    columnCount: fields.length,
    cells(j) {
      const vector = table.getChildAt(j);
      return isArrowVector(vector) ? arrowCells(vector) : Array.from(vector ?? []);
    },
    declaredType: (j) => columnTypeOf(fields[j].type),
  };
}

/** The type that `column` declares, if it is an Arrow vector. */
export function arrowColumnType(column: unknown): ColumnType | undefined {
  return isArrowVector(column) ? columnTypeOf(column.type) : undefined;
}

function columnTypeOf(type: ArrowType): ColumnType | undefined {
  const values = valueTypeOf(type);
  // A dictionary of integers is how pandas writes a categorical column of codes.
  return type.dictionary && values.typeId === TYPE.int ? "text" : COLUMN_TYPES.get(values.typeId);
}

/** The type behind a dictionary or run-end encoding. */
function valueTypeOf(type: ArrowType): ArrowType {
  const inner = type.typeId === TYPE.runEndEncoded ? type.children?.[1].type : type.dictionary;
  return inner ? valueTypeOf(inner) : type;
}

/** Decimals come as numbers, times and durations as minutes, and dates and timestamps as `Date`s. */
export function arrowCells(vector: ArrowVector): unknown[] {
  const convert = converterOf(valueTypeOf(vector.type));
  const stored = (): (bigint | null)[] => storedIntegers(vector.data, vector.type);
  if (convert) return stored().map((integer) => (integer === null ? null : convert(integer)));
  const { typeId, bitWidth } = valueTypeOf(vector.type);
  // flechette throws on an integer that a number would not keep.
  const integers = typeId === TYPE.int && bitWidth === 64 ? stored() : [];
  return integers.every((integer) => Number.isSafeInteger(Number(integer))) ? Array.from(vector) : integers;
}

function converterOf({ typeId, unit = 0, scale = 0 }: ArrowType): ((stored: bigint) => unknown) | undefined {
  // Time units count from seconds in steps of a thousand. Dates count days or milliseconds.
  const perSecond = 1000n ** BigInt(unit);
  switch (typeId) {
    case TYPE.decimal:
      return (unscaled) => decimalOf(unscaled, scale);
    case TYPE.time:
    case TYPE.duration:
      return (ticks) => minutesOf(ticks, perSecond);
    case TYPE.date:
      return (ticks) => instantOf(unit === 0 ? ticks * 86_400_000n : ticks, 1000n);
    case TYPE.timestamp:
      return (ticks) => instantOf(ticks, perSecond);
    default:
      return undefined;
  }
}

export function decimalOf(unscaled: bigint | number, scale: number): number {
  return Number(`${unscaled}e${-scale}`);
}

/** Whole seconds are taken first, so that every unit rounds alike. */
export function minutesOf(ticks: bigint, perSecond: bigint): number {
  return (Number(ticks / perSecond) + Number(ticks % perSecond) / Number(perSecond)) / 60;
}

/** Databases store an infinite date as the largest integer. Its name is an invalid cell in a column of dates. */
export function instantOf(ticks: bigint, perSecond: bigint): Date | string {
  const milliseconds = (ticks * 1000n - (ticks < 0n ? perSecond - 1n : 0n)) / perSecond;
  const date = new Date(Number(milliseconds));
  if (!Number.isNaN(date.getTime())) return date;
  return milliseconds < 0n ? "-infinity" : "infinity";
}

function storedIntegers(chunks: readonly Chunk[], type: ArrowType): (bigint | null)[] {
  const integers: (bigint | null)[] = [];
  // Batches mostly share their dictionary.
  const dictionaries = new Map<ArrowVector, (bigint | null)[]>();
  for (const chunk of chunks) {
    if (chunk.length === 0) continue;
    const read = readerOf(chunk, type, dictionaries);
    for (let i = 0; i < chunk.length; i++) {
      const isValid = !chunk.nullCount || (chunk.getValid?.(i) ?? chunk.isValid?.(i));
      integers.push(isValid ? read(i) : null);
    }
  }
  return integers;
}

/** The reader must be given rising indices. */
function readerOf(
  { values, dictionary, children }: Chunk,
  type: ArrowType,
  dictionaries: Map<ArrowVector, (bigint | null)[]>,
): (index: number) => bigint | null {
  if (type.typeId === TYPE.dictionary) {
    const entries = dictionaries.get(dictionary) ?? storedIntegers(dictionary.data, dictionary.type);
    dictionaries.set(dictionary, entries);
    return (i) => entries[Number(values[i])];
  }
  if (type.typeId === TYPE.runEndEncoded) {
    const runs = storedIntegers([children[1]], valueTypeOf(type));
    let run = 0;
    return (i) => {
      while (i >= children[0].values[run]) run++;
      return runs[run];
    };
  }
  if (type.typeId !== TYPE.decimal) return (i) => BigInt(values[i]);
  // A decimal is a little-endian integer in two's complement, of 32 to 256 bits.
  const bits = type.bitWidth ?? 128;
  const words = new Uint32Array(values.buffer, values.byteOffset, values.byteLength / 4);
  return (i) => {
    const own = words.subarray((i * bits) / 32, ((i + 1) * bits) / 32);
    return BigInt.asIntN(
      bits,
      own.reduceRight((high, word) => (high << 32n) | BigInt(word), 0n),
    );
  };
}
