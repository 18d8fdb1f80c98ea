import { Matrix, Table } from "coppice";
import { NUMBERS } from "./support";

const WORDS =
  `all auto best random sqrt log2 gini entropy log_loss squared_error absolute_error poisson quantile balanced
balanced_subsample l2 impute error missing greedy optimal increasing decreasing classification regression index label woe
mean median most_frequent constant minority borderline-2 permutation impurity accuracy roc_auc neg_log_loss f1_macro r2
macro micro weighted binary ovo both true size rooms town yes top __proto__ constructor`.split(/\s+/);

const circle = {};
circle.self = circle;

/** Values that some option or argument takes, and values that none does. */
export const VALUES = [
  ...NUMBERS,
  ...WORDS,
  ...[undefined, null, true, false, "", 3n, Symbol("odd"), new Date(0), new Date(Number.NaN), () => 1, /x/],
  ...[
    [],
    [0],
    [1, 0],
    ["rooms"],
    ["size", "town"],
    [1, -1, 0, 0, 1],
    [0.1, 0.9],
    [null],
    [[]],
    [{}],
    new Array(3),
  ],
  ...[
    {},
    { count: 1 },
    { count: 2 ** 31 - 1 },
    { size: 1, rooms: -1 },
    { yes: 50 },
    { no: 0, yes: 1e50 },
    { top: 0 },
  ],
  ...[{ size: [1, 2] }, { maxDepth: [1, null] }, { length: 3 }, { X: 1, y: 2 }, Object.create(null), circle],
  ...[new Float64Array(), Int32Array.of(1, 2), BigInt64Array.of(1n), new DataView(new ArrayBuffer(8))],
  ...[new Map(), new Set([1]), new Matrix(new Float64Array(), [0, 0]), Table.from([]), Table.from([[1]])],
];
