import { LabelEncoder, loadModel, saveModel } from "coppice";
import { expect, test } from "vitest";
import { expectError } from "../support/expect.js";

test("labels are numbered in sorted order and come back as they went in", () => {
  const encoder = new LabelEncoder();
  expect([...encoder.fitTransform([10, 2, -1, 2])]).toEqual([2, 1, 0, 1]);
  const loaded = loadModel(saveModel(encoder), LabelEncoder);
  expect([...loaded.transform([10, 2])]).toEqual([2, 1]);
  expect(loaded.inverseTransform([0, 2])).toEqual([-1, 10]);
});

test("an unseen label or code is an error", () => {
  const encoder = new LabelEncoder().fit(["C", "S"]);
  expectError(() => encoder.transform(["Q"]), "INVALID_TARGET", '"Q"');
  expectError(() => encoder.inverseTransform([0, 2]), "INVALID_INPUT", "row 1");
  expectError(() => new LabelEncoder().transform(["C"]), "NOT_FITTED");
  expectError(() => new LabelEncoder().fit([]), "TOO_FEW_ROWS");
});
