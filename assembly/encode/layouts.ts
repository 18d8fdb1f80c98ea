// Further layouts of a dataset's codes, each of which is quicker to read for some nodes. None changes a result.
// They are made once for a fit and then only read, so threads share them.
//
// *By row.* Deep in a large tree a node's rows are far apart, and each code of a column costs a cache miss. With a
// row's codes side by side, one miss serves many columns, and all the node's descendants.
//
// *Sparse.* A column that is nearly all code 0 lists its other rows, which can be far fewer than a node has.

import { create, reserve, reserveGrid } from "../memory/reserve";
import { View } from "../memory/view";
import { Column, Dataset } from "./dataset";

/** About what a core's own cache keeps. A table this small needs no copy, and a node this small is read by row. */
const CACHED_BYTES = 600_000;
/** A table larger than this is not copied, so that the copy never takes the memory that a fit needs. */
const MAX_COPIED_BYTES = 500_000_000;
/** A node with under one row in this many gains nothing from a column's cache lines, and is read by row too. */
const ROWS_PER_SCATTERED_ROW = 32;
/** A column lists its other rows if this share has code 0. A list then takes about as many bytes as the codes. */
const MIN_LISTED_SHARE = 0.88;
/** The copy is made in tiles of this many rows, which stay in cache until they are full. */
const TILE_ROWS = 256;


@final
@unmanaged
export class Layouts {
  private byColumn: View<Column>;
  private byRow: View<Column>;
  /** Nodes up to this size are read by row. 0 if there is no such copy. */
  private maxRowsByRow: i32;

  static create(dataset: Dataset, maxFeatures: i32, maxDepth: i32): Layouts {
    const layouts = create<Layouts>();
    const columns = (layouts.byColumn = copyFields(dataset.columns, dataset.featureCount));
    let rowBytes = 0;
    for (let feature = 0; feature < dataset.featureCount; feature++) {
      const column = columns[feature];
      rowBytes += column.stride;
      if (column.lowestShare >= MIN_LISTED_SHARE) listSparseRows(column, dataset.rowCount);
    }
    const bytes = <i64>rowBytes * dataset.rowCount;
    const maxRows = max(CACHED_BYTES / rowBytes, dataset.rowCount / ROWS_PER_SCATTERED_ROW);
    // The copy pays if a split reads each 64-byte cache line of a row, and if the deepest nodes, whose rows have halved at
    // each level, are three levels below the size that is read by row.
    const pays = rowBytes >> 6 <= maxFeatures && dataset.usableRowCount >> min(maxDepth, 31) < maxRows >> 3;
    if (pays && bytes > CACHED_BYTES && bytes <= MAX_COPIED_BYTES) {
      layouts.byRow = copyByRow(dataset, columns, rowBytes);
      layouts.maxRowsByRow = maxRows;
    }
    return layouts;
  }

  /** The columns that are quickest to read for a node of `count` rows. */
  @inline
  columnsFor(count: i32): View<Column> {
    return select(this.byRow, this.byColumn, count <= this.maxRowsByRow);
  }
}

/** Columns that share their codes with these. They lie side by side, which matters where there are thousands. */
function copyFields(columns: View<Column>, count: i32): View<Column> {
  const copies = reserve<Column>(count);
  const fields = reserveGrid<u8>(count, offsetof<Column>());
  for (let i = 0; i < count; i++) {
    const address = fields.addressOf(i * offsetof<Column>());
    memory.copy(address, changetype<usize>(columns[i]), offsetof<Column>());
    copies[i] = changetype<Column>(address);
  }
  return copies;
}

function listSparseRows(column: Column, rowCount: i32): void {
  // The share is an estimate, so there is room for twice as many rows. A column with even more gets no list.
  const room = <i32>(2.0 * (1.01 - column.lowestShare) * rowCount);
  const rows = reserve<i32>(room);
  let count = 0;
  for (let row = 0; row < rowCount; row++) {
    rows[count] = row;
    count += i32(column.codeAt(row) != 0);
    if (count > room) return;
  }
  column.sparseRows = rows;
  column.sparseCount = count;
}

function copyByRow(dataset: Dataset, byColumn: View<Column>, rowBytes: i32): View<Column> {
  const featureCount = dataset.featureCount;
  const columns = copyFields(byColumn, featureCount);
  // A row has room for what its last code spills.
  const stride = rowBytes + 3;
  let codes = reserveGrid<u8>(dataset.rowCount, stride).addressOf(0);
  for (let feature = 0; feature < featureCount; feature++) {
    const column = columns[feature];
    column.codes = codes;
    codes += column.stride;
    column.stride = stride;
  }
  for (let start = 0; start < dataset.rowCount; start += TILE_ROWS) {
    const count = min(TILE_ROWS, dataset.rowCount - start);
    for (let feature = 0; feature < featureCount; feature++) {
      copyCodes(byColumn[feature], columns[feature], start, count);
    }
  }
  return columns;
}

/** Each store is four bytes wide, and the next column's overwrites what it spills. */
function copyCodes(from: Column, to: Column, start: i32, count: i32): void {
  const sourceStride = from.stride;
  const targetStride = to.stride;
  let source = from.addressOf(start);
  for (
    let target = to.addressOf(start), end = to.addressOf(start + count);
    target < end;
    target += targetStride
  ) {
    store<u32>(target, load<u32>(source));
    source += sourceStride;
  }
}
