// The form in which the queue keeps messages in Redis. It needs no server.

import { RandomForestClassifier } from "coppice";
import { expect, test } from "vitest";
import { discardPieces, fromPieces, toPieces } from "../../addons/queue/pieces";
import { sum } from "../../bindings/base/arrays";
import { stateOf } from "../../bindings/models/base/model";
import { expectError } from "../support/expect";
import { seeded, times } from "../support/random";

const random = seeded(1);
const bytesOf = ({ buffer, byteOffset, byteLength }) => Buffer.from(buffer, byteOffset, byteLength);
const describe = (array) => [array.constructor.name, bytesOf(array).toString("base64")];

const ODD = [0, -0, -1, 251, 252, 65_535, 65_536, 0.5, 0.1, 5e-324, 2 ** 53, Number.NaN, -Infinity];
const arraysOf = (length) => [
  Float64Array.from({ length }, (_, i) => ODD[i % ODD.length]),
  Float64Array.from({ length }, (_, i) => (i < length / 2 ? random.normal() : 1)),
  Int32Array.from({ length }, (_, i) => [-1, 0, 7, 300, -(2 ** 31), 2 ** 31 - 1, 1, 2][i % 8]),
  new Uint16Array(length + 2).map((_, i) => i).subarray(1, -1),
  new BigInt64Array(length).fill(-5n),
];

test.each([0, 3, 2047, 2048, 32_768, 70_001])("arrays of %i numbers come back to the bit", (length) => {
  for (const isSpent of [false, true]) {
    const arrays = arraysOf(length);
    const expected = arrays.map(describe);
    const pieces = toPieces(arrays, isSpent);
    expect(arrays.map((array) => array.length)).toEqual(arrays.map(() => (isSpent ? 0 : length)));
    const back = fromPieces(pieces);
    discardPieces(pieces);
    expect(back.map(describe)).toEqual(expected);
  }
});

test("a message comes back also if its head ends just where a piece does", () => {
  const array = new Uint8Array(2 ** 18).fill(7);
  const counts = times(40, (i) => {
    const text = "x".repeat(2 ** 18 - i);
    const pieces = toPieces([text, array]);
    const back = fromPieces(pieces);
    expect(back[0] === text && bytesOf(back[1]).equals(array)).toBe(true);
    return pieces.filter(({ length }) => length === 0).length;
  });
  expect(sum(counts)).toBe(1);
});

test("a fully grown tree takes less than 60% of its bytes", () => {
  const X = times(20_000, () => [random.normal()]);
  const y = X.map(() => random.below(2));
  const [{ nodes }] = stateOf(new RandomForestClassifier({ nEstimators: 1 }).fit(X, y)).ensemble.members;
  const pieces = toPieces(nodes);
  expect(sum(pieces.map(({ length }) => length))).toBeLessThan(0.6 * nodes.left.buffer.byteLength);
});

test("pieces that are missing, extra or cut are refused", () => {
  const [head, short, plain] = toPieces([new Float64Array(5000), new Uint8Array(20_000)]);
  for (const rest of [[short], [short, plain, plain], [short.subarray(1), plain], [short, plain.subarray(1)]])
    expectError(() => fromPieces([head, ...rest]), "INVALID_INPUT", "damaged");
});
