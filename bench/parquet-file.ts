// A Parquet file of number columns, of any size: one row group, with one plain, uncompressed page per column.

/** The values of Thrift's compact protocol that the file needs. A number is an i32, and a bigint an i64. */
type Value = number | bigint | string | readonly Value[] | { readonly [fieldId: number]: Value };

const [DOUBLE, REQUIRED, DATA_PAGE, PLAIN, RLE, UNCOMPRESSED] = [5, 0, 0, 0, 3, 0];

function typeOf(value: Value): number {
  if (typeof value === "object") return Array.isArray(value) ? 9 : 12;
  return typeof value === "string" ? 8 : typeof value === "bigint" ? 6 : 5;
}

/** Seven bits a byte, lowest first. The top bit says that more follow. */
function varint(value: number): number[] {
  return value < 128 ? [value] : [128 + (value % 128), ...varint(Math.floor(value / 128))];
}

function thrift(value: Value): number[] {
  if (typeof value === "string") return [...varint(Buffer.byteLength(value)), ...Buffer.from(value)];
  // An integer's lowest bit is its sign.
  if (typeof value !== "object") return varint(2 * Number(value));
  if (Array.isArray(value))
    return [0xf0 + typeOf(value[0]), ...varint(value.length), ...value.flatMap(thrift)];
  const fields = Object.entries<Value>(value as Record<number, Value>);
  return [...fields.flatMap(([id, field]) => [typeOf(field), ...thrift(Number(id)), ...thrift(field)]), 0];
}

/** The numbers that name the fields are those of parquet.thrift. */
export function parquetFile(columns: Readonly<Record<string, Float64Array>>): Uint8Array {
  const magic = Buffer.from("PAR1");
  const parts: Uint8Array[] = [magic];
  let end = magic.length;
  const chunks = Object.entries(columns).map(([name, { buffer, byteOffset, byteLength, length }]) => {
    const header = thrift({
      1: DATA_PAGE,
      2: byteLength,
      3: byteLength,
      5: { 1: length, 2: PLAIN, 3: RLE, 4: RLE },
    });
    const [start, size] = [BigInt(end), BigInt(header.length + byteLength)];
    parts.push(Uint8Array.from(header), new Uint8Array(buffer, byteOffset, byteLength));
    end += Number(size);
    return {
      2: start,
      3: { 1: DOUBLE, 2: [PLAIN], 3: [name], 4: UNCOMPRESSED, 5: BigInt(length), 6: size, 7: size, 9: start },
    };
  });
  const rowCount = BigInt(Object.values(columns)[0].length);
  const leaves = Object.keys(columns).map((name) => ({ 1: DOUBLE, 3: REQUIRED, 4: name }));
  const footer = thrift({
    1: 1,
    2: [{ 4: "schema", 5: leaves.length }, ...leaves],
    3: rowCount,
    4: [{ 1: chunks, 2: BigInt(end - magic.length), 3: rowCount }],
  });
  const footerLength = new Uint8Array(Uint32Array.of(footer.length).buffer);
  return Buffer.concat([...parts, Uint8Array.from(footer), footerLength, magic]);
}
