// The records of `filter` and `withColumn` have the types that the table's input shows. Nothing here is run.

import { Table, type TableRecord, trainTestSplit } from "coppice";
import { readCsv } from "coppice/csv";
import { loadTitanic } from "coppice/datasets";
import { expectTypeOf } from "vitest";

Table.from([{ age: 22, port: "S" }]).filter((row) => row.age > 30 && row.port === "S");
Table.from({ age: new Float64Array(2), paid: [true, false] }).filter((row) => row.age > 30 && row.paid);
readCsv<{ age: number }>("age\n22")
  .drop("id")
  .filter((row) => row.age > 30 && row.port === "S");

const { X, y } = loadTitanic();
trainTestSplit(X, y)
  .XTrain.withColumn("Family", (row) => row.SibSp + row.Parch)
  .filter((row) => row.Family > 2);

// @ts-expect-error: `null < 30` is true, so a missing age would pass.
X.filter((row) => row.Age < 30);
X.dropMissing("Age").filter((row) => row.Age < 30);
X.dropMissing().filter((row) => row.Cabin.startsWith("C"));

// Text may be read as numbers, so its type is open.
Table.from({ code: ["1", "2"] }).filter((row) => expectTypeOf(row.code).toEqualTypeOf<TableRecord[string]>());

let table = readCsv("a\n1").dropMissing();
table = table.withColumn("b", [2]).drop("a");
table = X;
