import * as arrow from "apache-arrow";
import * as aq from "arquero";
import {
  DecisionTreeClassifier,
  DecisionTreeRegressor,
  Matrix,
  RandomForestClassifier,
  saveModel,
  Table,
} from "coppice";
import { readCsv } from "coppice/csv";
import { autoType, csvParse, csvParseRows } from "d3-dsv";
import Papa from "papaparse";
import { describe, expect, test } from "vitest";
import { expectError } from "../support/expect.js";
import { seeded, times } from "../support/random.js";

const random = seeded(1);
const sometimes = (value) => (random.next() < 0.1 ? null : value);
const RECORDS = times(80, () => ({
  count: random.below(1000) - 500,
  price: sometimes(random.below(10_000) / 100),
  port: sometimes(random.pick(["S", "C", "Q, east"])),
  paid: sometimes(random.next() < 0.5),
  seen: sometimes(new Date(1.7e12 + random.below(1e9))),
}));
const NAMES = Object.keys(RECORDS[0]);
const Y = RECORDS.map(({ count, port, paid }) => (count > 0 !== (port === "S" || paid) ? "yes" : "no"));
const CSV = Papa.unparse(RECORDS);
const column = (name) => RECORDS.map((record) => record[name]);
const columns = () => Object.fromEntries(NAMES.map((name) => [name, column(name)]));

function decimals(values, scale) {
  const words = values.map((value) => {
    const unscaled = BigInt(Math.round(value * 10 ** scale));
    return value === null ? null : new Uint32Array(BigInt64Array.of(unscaled, unscaled >> 64n).buffer);
  });
  return arrow.vectorFromArray(words, new arrow.Decimal(scale, 12, 128));
}

const typedArrow = () =>
  new arrow.Table({
    count: arrow.vectorFromArray(column("count").map(BigInt), new arrow.Int64()),
    price: decimals(column("price"), 2),
    port: arrow.vectorFromArray(column("port"), new arrow.Dictionary(new arrow.Utf8(), new arrow.Int8())),
    paid: arrow.vectorFromArray(column("paid"), new arrow.Bool()),
    seen: arrow.vectorFromArray(column("seen"), new arrow.TimestampMicrosecond()),
  });

const FORMS = {
  "records without their empty fields": () =>
    RECORDS.map((record, i) =>
      Object.fromEntries(Object.entries(record).filter(([, cell]) => !i || cell !== null)),
    ),
  "an iterator of records": () => RECORDS.values(),
  "an object of columns": columns,
  "a Map of columns": () => new Map(Object.entries(columns())),
  "typed arrays": () => ({
    ...columns(),
    count: BigInt64Array.from(column("count"), BigInt),
    price: Float64Array.from(column("price"), (price) => price ?? Number.NaN),
  }),
  "Arrow from records": () => arrow.tableFromJSON(RECORDS),
  "Arrow with 64-bit integers, decimals, a dictionary and timestamps": typedArrow,
  "Arrow in two batches, read from bytes": () =>
    arrow.tableFromIPC(arrow.tableToIPC(typedArrow().slice(0, 30).concat(typedArrow().slice(30)))),
  arquero: () => aq.from(RECORDS),
  "arquero from CSV": () => aq.fromCSV(CSV),
  "arquero, filtered and ordered": () =>
    aq
      .from([...RECORDS.map((record, at) => ({ ...record, at })).reverse(), { at: -1 }])
      .filter("d.at >= 0")
      .orderby("at")
      .select(NAMES),
  "Arrow from arquero": () => aq.from(RECORDS).toArrow(),
  "d3-dsv": () => csvParse(CSV),
  "d3-dsv with autoType": () => csvParse(CSV, autoType),
  papaparse: () => Papa.parse(CSV, { header: true }).data,
  "papaparse with dynamicTyping": () => Papa.parse(CSV, { header: true, dynamicTyping: true }).data,
  readCsv: () => readCsv(CSV),
};

const trained = (X) => new RandomForestClassifier({ nEstimators: 5 }).fit(X, Y);

describe.each(Object.entries(FORMS))("%s", (_, make) => {
  test("gives the same table", () => {
    const table = Table.from(make());
    expect(table.describe().map(({ type }) => type)).toEqual(["number", "number", "text", "boolean", "date"]);
    expect(table.toRecords()).toEqual(RECORDS);
  });

  test("gives the same model and the same predictions", () => {
    const model = trained(RECORDS);
    expect(saveModel(trained(make()))).toEqual(saveModel(model));
    expect(model.predictProba(make())).toEqual(model.predictProba(RECORDS));
  });
});

test("rows of mixed cells are read like records", () => {
  for (const rows of [RECORDS.map(Object.values), csvParseRows(CSV).slice(1)]) {
    expect(Table.from(rows, { names: NAMES }).toRecords()).toEqual(RECORDS);
    expect(trained(rows).predictProba(rows)).toEqual(trained(RECORDS).predictProba(RECORDS));
  }
});

test("numbers give the same model as rows, typed rows, a flat matrix and a Table", () => {
  const rows = times(Y.length, () => times(3, () => random.below(50)));
  const shape = [rows.length, 3];
  for (const X of [
    rows.map((row) => Float32Array.from(row)),
    rows.map((row) => row.map(String)),
    { data: Uint8Array.from(rows.flat()), shape },
    { data: BigInt64Array.from(rows.flat(), BigInt), shape },
    new Matrix(Float64Array.from(rows.flat()), shape),
    Table.from(rows),
  ]) {
    expect(saveModel(trained(X))).toEqual(saveModel(trained(rows)));
  }
});

describe("Arrow", () => {
  const day = new Date("2024-01-31");
  const read = (vector, options?) => [...Table.from(new arrow.Table({ v: vector }), options).column("v")];

  test.each([
    new arrow.DateDay(),
    new arrow.DateMillisecond(),
    new arrow.TimestampSecond(),
    new arrow.TimestampNanosecond(),
  ])("date type %# holds dates", (type) => {
    const vector = arrow.vectorFromArray([day, null], type);
    expect(read(vector)).toEqual([day, null]);
    expect(read(vector, { types: { v: "text" } })).toEqual([day.toISOString(), null]);
  });

  test("decimals keep their sign and scale", () => {
    expect(read(decimals([-12.345, 0, null, 7], 3))).toEqual([-12.345, 0, Number.NaN, 7]);
  });

  test("integers past 2^53 are codes", () => {
    expect(read(arrow.vectorFromArray([2n ** 53n + 1n, 1n]))).toEqual(["9007199254740993", "1"]);
  });

  test("nested cells are refused", () => {
    expectError(() => read(arrow.vectorFromArray([[1], [2]])), "INVALID_CELL", '"v"', "row 0");
  });
});

test("y may be a column of a Table, of arquero or of Arrow", () => {
  const X = times(4, (i) => [i]);
  const data = { label: ["a", "a", "b", "b"], id: [5n, 5n, 7n, 7n], size: [1.5, 2, 4, 8] };
  const [frame, vectors] = [aq.table(data), arrow.tableFromArrays(data)];
  for (const pick of [
    (name) => frame.column(name),
    (name) => frame.array(name),
    (name) => vectors.getChild(name),
  ]) {
    expect(new DecisionTreeClassifier().fit(X, pick("label")).predict(X)).toEqual(data.label);
    expect(new DecisionTreeClassifier().fit(X, pick("id")).predict(X)).toEqual(data.id);
    expect([...new DecisionTreeRegressor().fit(X, pick("size")).predict(X)]).toEqual(data.size);
  }
  expect(new DecisionTreeClassifier().fit(X, Table.from(data).column("label")).predict(X)).toEqual(
    data.label,
  );
});

test("inputs are never changed", () => {
  const flat = { data: Float64Array.from(column("count")), shape: [Y.length, 1] };
  for (const X of [RECORDS, FORMS["typed arrays"](), csvParse(CSV), flat]) {
    const before = structuredClone([X, Y]);
    trained(X).predict(X);
    Table.from(X, { onInvalid: "missing" }).dropMissing();
    expect(structuredClone([X, Y])).toEqual(before);
  }
});
