// Files that earlier releases saved, each beside a record of what its model showed and predicted then.

import { readdirSync, readFileSync } from "node:fs";
import { loadModel, saveModel } from "coppice";
import { expect, test } from "vitest";
import { plain } from "../contract/observe";
import { KINDS, subject } from "../contract/subjects";

const FOLDER = "test/fixtures/models";
const files = readdirSync(FOLDER, { recursive: true }).filter((name) => name.endsWith(".coppice"));
const open = (name) => loadModel(readFileSync(`${FOLDER}/${name}`));

test("there is a file of every kind in the current format", () => {
  const format = Buffer.from(saveModel(open(files[0]))).readUInt32LE(8);
  const kinds = files.filter((name) => name.startsWith(`format-${format}`)).map((name) => open(name).kind);
  expect([...new Set(kinds)].sort()).toEqual(KINDS);
});

test.each(files)("%s opens whole and predicts the same bits", (name) => {
  const { title, X, y, result, shows } = JSON.parse(
    readFileSync(`${FOLDER}/${name.replace(".coppice", ".json")}`, "utf8"),
  );
  const model = open(name);
  // A later release may show more.
  expect(JSON.parse(JSON.stringify(plain(model)))).toMatchObject(shows);
  expect(plain(subject(title).apply(model, X, y))).toEqual(result);
});
