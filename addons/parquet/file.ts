// An open Parquet file. hyparquet decodes it, a column of a row group at a time.

import {
  type AsyncBuffer,
  type Compressors,
  type FileMetaData,
  type ParquetScan,
  parquetMetadataAsync,
  parquetScan,
  parquetSchema,
  type SchemaElement,
  type SchemaTree,
} from "hyparquet";
import { CoppiceError } from "../../bindings/base/errors.js";
import { show } from "../../bindings/base/text.js";
import type { Column } from "../../bindings/data/column.js";
import type { InvalidCell } from "../../bindings/data/convert.js";
import { checkTableSize } from "../../bindings/data/limits.js";
import { ColumnIndex } from "../../bindings/data/names.js";
import { Table } from "../../bindings/data/table.js";
import { tableColumn } from "../../bindings/data/table-column.js";
import { type ColumnPlan, planColumn } from "./column-types.js";
import { LEAVE_OUT_ADVICE, type ParquetSettings } from "./options.js";

/** A part has at most this many cells. Smaller parts would fetch a large row group too many times. */
const PART_CELLS = 2 ** 20;

type Range = ParquetScan["ranges"][number];

export function inMemory(bytes: Uint8Array): AsyncBuffer {
  // A Node buffer's own `slice` would not copy.
  return {
    byteLength: bytes.length,
    slice: (start, end) => new Uint8Array(bytes.subarray(start, end)).buffer,
  };
}

export class ParquetFile {
  private constructor(
    readonly names: readonly string[],
    /** For each column, as `planColumn` gives it. */
    private readonly plans: readonly (ColumnPlan | string)[],
    private readonly ranges: readonly Range[],
    private readonly scanOf: (column: string) => Promise<ParquetScan>,
  ) {}

  static open(file: AsyncBuffer): Promise<ParquetFile> {
    return decoding("This is not a whole Parquet file", async () => {
      const metadata = await parquetMetadataAsync(file);
      const { children } = parquetSchema(metadata);
      const plans = children.map((child) => {
        const plan = planColumn(child);
        if (typeof plan !== "string") Object.assign(child.element, plan.decodeAs);
        return plan;
      });
      const names = children.map(({ element }) => element.name);
      if (names.some((name) => typeof name !== "string")) throw new Error("a column has no name");
      const compressors = await compressorsFor(metadata);
      const { ranges } = await parquetScan({ file, metadata });
      const narrowedTo = narrowing(metadata, children);
      return new ParquetFile(names, plans, ranges, (column) =>
        parquetScan({ file, metadata: narrowedTo(column), compressors, utf8: false }),
      );
    });
  }

  /** The columns that a table can hold: no lists, maps or structs. */
  get flatNames(): string[] {
    return this.names.filter((_, j) => typeof this.plans[j] !== "string");
  }

  read(settings: ParquetSettings): Promise<Table> {
    return this.#read(this.ranges, settings);
  }

  /** There is always a first table, even if it has no rows. */
  async *parts(settings: ParquetSettings): AsyncGenerator<Table> {
    const step = Math.ceil(PART_CELLS / ((settings.columns ?? this.names).length || 1));
    if (this.ranges.length === 0) yield this.read(settings);
    for (const { rowStart, rowEnd } of this.ranges) {
      for (let start = rowStart; start < rowEnd; start += step) {
        yield this.#read([{ rowStart: start, rowEnd: Math.min(start + step, rowEnd) }], settings);
      }
    }
  }

  async #read(ranges: readonly Range[], { columns, types, onInvalid }: ParquetSettings): Promise<Table> {
    const index = new ColumnIndex(this.names);
    for (const name of Object.keys(types)) index.find(name, " Check the option types.");
    const names = columns ?? this.names;
    const plans = names.map((name) => supported(name, this.plans[index.find(name)]));
    const rowCount = ranges.reduce((count, { rowStart, rowEnd }) => count + rowEnd - rowStart, 0);
    checkTableSize(rowCount, names.length);
    const invalid: InvalidCell[] = [];
    const read: Column[] = [];
    for (const [j, name] of names.entries()) {
      const cells = await decoding(`Column ${show(name)} of the Parquet file cannot be read`, () =>
        this.#cells(name, plans[j], ranges, rowCount),
      );
      const source = {
        names,
        rowCount,
        columnCount: 1,
        cells: () => cells,
        declaredType: () => plans[j].type,
      };
      const type = Object.hasOwn(types, name) ? types[name] : undefined;
      read.push(tableColumn(source, 0, name, type, onInvalid === "missing" ? invalid : undefined));
    }
    return new Table(read, rowCount, true, invalid);
  }

  async #cells(
    column: string,
    plan: ColumnPlan,
    ranges: readonly Range[],
    rowCount: number,
  ): Promise<unknown[]> {
    const scan = await this.scanOf(column);
    const cells = new Array<unknown>(rowCount);
    let row = 0;
    for (const range of ranges) {
      const values = await scan.readColumn({ column, ...range });
      if (values.length !== range.rowEnd - range.rowStart) throw new Error("some of its values are absent");
      for (let i = 0; i < values.length; i++) {
        const value = values[i];
        // A missing value is null. This one points past the end of its dictionary.
        if (value === undefined) throw new Error("some of its values are absent");
        cells[row++] = value === null || !plan.convert ? value : plan.convert(value as never);
      }
    }
    return cells;
  }
}

/**
 * Gives the metadata of a file that has only one of these flat columns. For each column that it reads, hyparquet
 * searches all the others, so a wide file would otherwise take quadratic time.
 */
function narrowing(metadata: FileMetaData, columns: readonly SchemaTree[]): (name: string) => FileMetaData {
  const elements = new Map(columns.map(({ element }) => [element.name, element]));
  const chunks = metadata.row_groups.map(
    (group) => new Map(group.columns.map((chunk) => [chunk.meta_data?.path_in_schema[0], chunk])),
  );
  return (name) => ({
    ...metadata,
    schema: [{ ...metadata.schema[0], num_children: 1 }, elements.get(name) as SchemaElement],
    row_groups: metadata.row_groups.map((group, i) => {
      const chunk = chunks[i].get(name);
      return { ...group, columns: chunk ? [chunk] : [] };
    }),
  });
}

/** hyparquet has Snappy built in. The other codecs are large and compile WebAssembly, so they load only on demand. */
async function compressorsFor({ row_groups }: FileMetaData): Promise<Compressors | undefined> {
  const codecs = row_groups.flatMap(({ columns }) => columns.map((chunk) => chunk.meta_data?.codec));
  if (codecs.every((codec) => codec === "SNAPPY" || codec === "UNCOMPRESSED")) return undefined;
  return (await import("hyparquet-compressors")).compressors;
}

function supported(name: string, plan: ColumnPlan | string): ColumnPlan {
  if (typeof plan !== "string") return plan;
  throw new CoppiceError(
    "UNSUPPORTED",
    `Column ${show(name)} holds ${plan}, which a table cannot. ${LEAVE_OUT_ADVICE}`,
  );
}

async function decoding<T>(failure: string, decode: () => Promise<T>): Promise<T> {
  try {
    return await decode();
  } catch (cause) {
    throw new CoppiceError("INVALID_INPUT", `${failure}: ${(cause as Error).message}.`, { cause });
  }
}
