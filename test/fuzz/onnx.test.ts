import { loadModel, RandomForestClassifier, RandomForestRegressor, saveModel } from "coppice";
import { fromOnnx, toOnnx } from "coppice/onnx";
import fc from "fast-check";
import { expect } from "vitest";
import { MODEL } from "../../addons/onnx/format";
import { decode, encode } from "../../addons/onnx/protobuf";
import { stateOf } from "../../bindings/models/base/model";
import expected from "../fixtures/onnx/expected.json";
import { treeEnsembleFile } from "../onnx/files";
import { fixture, mixedTable, numbersOf, PIPELINES } from "../onnx/support";
import { expectError } from "../support/expect";
import { times } from "../support/random";
import { attempt, checkFinite, checkPredictions, fuzz, index, REFUSED } from "./support";

const FILES = [
  ...Object.keys(expected).map(fixture),
  ...Object.values(PIPELINES).map(({ bytes }) => bytes),
  ...times(3, (seed) => treeEnsembleFile(seed)),
  ...[0, 1, 2, 3, 0, 2, 3].map((classCount, seed) => {
    const { X, y } = mixedTable(seed, classCount);
    const forest = new (classCount ? RandomForestClassifier : RandomForestRegressor)({
      nEstimators: 2,
      maxDepth: 2,
    });
    return toOnnx(forest.fit(seed < 4 ? X : X.map((row) => row.slice(3)), y));
  }),
];

const NUMBERS = [
  0,
  1,
  2,
  3,
  -1,
  7,
  9,
  11,
  100,
  0.5,
  -0.5,
  1e4,
  1e5,
  2 ** 31,
  2 ** 53,
  3e38,
  1e308,
  5e-324,
  Infinity,
  -Infinity,
  Number.NaN,
];
const WORDS =
  `LEAF BRANCH_LEQ BRANCH_LT BRANCH_GT BRANCH_EQ BRANCH_NEQ NONE LOGISTIC SOFTMAX AVERAGE Add Sum Sub Mul Div Exp
  Sigmoid Softmax ArgMax Gather Concat Cast Identity ReduceSum ZipMap TreeEnsembleRegressor TreeEnsembleClassifier X
  Scaler Imputer OneHotEncoder LabelEncoder Reshape Where Clip TreeEnsemble label ai.onnx.ml __proto__ {} null`.split(
    /\s+/,
  );

/** Returns whether the file gave predictions. A model that opens must predict, and the same once saved and loaded. */
function opens(bytes) {
  const model = attempt(() => fromOnnx(bytes));
  if (model === REFUSED) return false;
  const { fields } = stateOf(model).schema;
  const X = times(6, (row) =>
    fields.map(({ type, categories, refusesMissing, refusesUnseen }, j) => {
      if (row === 0 && !refusesMissing) return null;
      return type === "text"
        ? (categories[row - 1] ?? (refusesUnseen ? categories[0] : "12345"))
        : type === "number"
          ? ((row * (j + 2)) % 7) - 3
          : row % 2;
    }),
  );
  const loaded = loadModel(saveModel(model));
  // The one fault that shows only at prediction is a count too large for a float.
  if (stateOf(model).ensemble.link === "Exp" && attempt(() => model.predict(X)) === REFUSED) {
    for (const each of [model, loaded]) expectError(() => each.predict(X), "INVALID_MODEL", "overflows");
    return false;
  }
  expect(numbersOf(loaded, X)).toEqual(numbersOf(model, X));
  // Under one against all, the classes' probabilities need not add up to 1.
  if (stateOf(model).ensemble.link === "Logistic") checkFinite(numbersOf(model, X), "predict");
  else checkPredictions(model, X);
  return true;
}

function fuzzFiles(title, edit, damage) {
  const trial = fc.tuple(index, fc.array(edit, { minLength: 1, maxLength: 3 }));
  fuzz(title, 500, trial, ([at, edits]) => opens(damage(FILES[at % FILES.length], edits)), {
    isOftenRefused: true,
  });
}

const splice = fc.oneof(
  { weight: 4, arbitrary: fc.tuple(index, fc.constant(1), fc.uint8Array({ minLength: 1, maxLength: 1 })) },
  { weight: 1, arbitrary: fc.tuple(index, fc.nat(40), fc.uint8Array({ maxLength: 12 })) },
  { weight: 1, arbitrary: fc.tuple(index, fc.constant(5), fc.constant([255, 255, 255, 255, 15])) },
);

fuzzFiles("damaged bytes give a working model or a CoppiceError", splice, (file, edits) => {
  const bytes = Array.from(file);
  for (const [at, removed, added] of edits) bytes.splice(at % bytes.length, removed, ...added);
  return Uint8Array.from(bytes);
});

/** A copy of a message in which every list is a plain array. */
function editable(value) {
  if (typeof value !== "object" || value instanceof Uint8Array) return value;
  if ("length" in value) return Array.from(value, editable);
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, editable(item)]));
}

/** Every field of every message, and one item of every list of numbers or texts, as `[holder, key]`. */
function placesIn(holder, pick) {
  const isPlainList = Array.isArray(holder) && typeof holder[0] !== "object";
  const keys = isPlainList && holder.length > 0 ? [pick % holder.length] : Object.keys(holder);
  return keys.flatMap((key) => {
    const isNested = typeof holder[key] === "object" && !(holder[key] instanceof Uint8Array);
    return [[holder, key], ...(isNested ? placesIn(holder[key], pick) : [])];
  });
}

function change(message, [action, at, pick, choice]) {
  const places = placesIn(message, pick);
  if (places.length === 0) return;
  const [holder, key] = places[at % places.length];
  const value = holder[key];
  const from = (items) => items[choice % items.length];
  if (action === "remove") {
    if (Array.isArray(holder)) holder.splice(key, 1);
    else delete holder[key];
  } else if (action === "repeat" && Array.isArray(holder)) {
    holder.splice(choice % holder.length, 0, editable(value));
  } else if (typeof value === "object") {
    if (Array.isArray(value)) value.reverse();
    else if (value instanceof Uint8Array) holder[key] = value.map((byte) => byte ^ choice).subarray(pick % 2);
  } else {
    const field = Array.isArray(holder) ? places.find(([other, name]) => other[name] === holder)[1] : key;
    const fitsField = (each) =>
      typeof each === typeof value &&
      (typeof each === "string" ||
        /float|double/.test(field) ||
        (Number.isInteger(each) && Math.abs(each) < 2 ** 63));
    const offered =
      action === "borrow" ? places.map(([other, name]) => other[name]) : ["", ...WORDS, ...NUMBERS];
    holder[key] = from(offered.filter(fitsField));
  }
}

const action = fc.constantFrom("replace", "replace", "borrow", "remove", "repeat");

fuzzFiles(
  "well-formed files that make no sense give a working model or a CoppiceError",
  fc.tuple(action, index, index, index),
  (file, edits) => {
    const message = editable(decode(MODEL, file));
    for (const edit of edits) change(message, edit);
    return encode(MODEL, message);
  },
);
