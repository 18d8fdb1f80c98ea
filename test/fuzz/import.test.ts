import { loadModel, saveModel, shapValues } from "coppice";
import { fromLightgbm, fromXgboost } from "coppice/import";
import fc from "fast-check";
import { expect } from "vitest";
import { parseUbjson } from "../../addons/import/xgboost/ubjson";
import { hasStatistics } from "../../bindings/engine/ensemble";
import { stateOf } from "../../bindings/models/base/model";
import { CASES, outputsOf } from "../import/support";
import { times } from "../support/random";
import { attempt, checkFinite, fuzz, index, NUMBERS, pick, REFUSED } from "./support";

const SMALL = CASES.filter(({ title, file }) => !title.startsWith("refused") && file.length < 12_000);
const filesOf = (reader, form) =>
  SMALL.filter((each) => each.read === reader && each[form]).map((each) => each[form]);
const [JSON_FILES, UBJSON_FILES, TEXT_FILES] = [
  filesOf(fromXgboost, "file"),
  filesOf(fromXgboost, "ubjson"),
  filesOf(fromLightgbm, "file"),
];

const WORDS =
  `dart gbtree c multi:softprob binary:logistic binary:hinge count:poisson binary multiclass multiclassova poisson sqrt
  sigmoid:0 sigmoid:1e-40 average_output none inf -inf nan [0:1] 0:1:2 [1,2] __proto__ {} null`.split(/\s+/);

/** Returns whether the file opened. Its model must give finite numbers, and the same once saved and loaded. */
function opens(read, content) {
  const model = attempt(() => read(content));
  if (model === REFUSED) return false;
  const { schema, ensemble } = stateOf(model);
  const X = times(5, (row) =>
    schema.fields.map(({ type, categories }, j) =>
      row === 0 ? null : type === "text" ? (categories[row - 1] ?? "12345") : ((row * (j + 2)) % 7) - 3,
    ),
  );
  const loaded = loadModel(saveModel(model));
  // The one fault that shows only at prediction is a count too large for a float.
  if (ensemble.link === "Exp" && attempt(() => model.predict(X)) === REFUSED) return false;
  checkFinite(outputsOf(model, X), "predict");
  expect(outputsOf(loaded, X)).toEqual(outputsOf(model, X));
  if (!hasStatistics(ensemble)) return true;
  checkFinite(shapValues(model, X, { class: model.classes?.[0] }).values.data, "shapValues");
  checkFinite(model.featureImportances, "featureImportances");
  return true;
}

function fuzzFiles(title, read, files, damage) {
  const edits = fc.array(fc.tuple(index, index, index), { minLength: 1, maxLength: 3 });
  fuzz(
    `${title} gives a working model or a CoppiceError`,
    150,
    fc.tuple(index, edits),
    ([at, list]) => opens(read, damage(pick(files, at), list)),
    {
      isOftenRefused: true,
    },
  );
}

/** Mostly one byte for another of the file, so that much stays well formed. */
function spliceBytes(file, edits) {
  const bytes = Array.from(file);
  for (const [at, action, choice] of edits) {
    const [removed, ...added] = pick(
      [[1, pick(file, choice)], [1, pick(file, at + 1)], [1, choice & 255], [choice % 40]],
      action,
    );
    bytes.splice(at % bytes.length, removed, ...added);
  }
  return Uint8Array.from(bytes);
}

fuzzFiles("damaged JSON", fromXgboost, JSON_FILES, spliceBytes);
fuzzFiles("damaged UBJSON", fromXgboost, UBJSON_FILES, spliceBytes);
fuzzFiles("damaged text", fromLightgbm, TEXT_FILES, spliceBytes);

fuzzFiles("a well-formed XGBoost file that makes no sense", fromXgboost, UBJSON_FILES, (file, edits) => {
  const document = JSON.parse(
    JSON.stringify(parseUbjson(file), (_, value) => (ArrayBuffer.isView(value) ? [...value] : value)),
  );
  for (const [at, action, choice] of edits) {
    const placesIn = (holder) =>
      Object.keys(holder)
        .filter((_, i, keys) => typeof holder[0] !== "number" || i === choice % keys.length)
        .flatMap((key) => [
          [holder, key],
          ...(holder[key] && typeof holder[key] === "object" ? placesIn(holder[key]) : []),
        ]);
    const places = placesIn(document);
    const [holder, key] = pick(places, at);
    const [other, otherKey] = pick(places, choice);
    const number = pick(NUMBERS, choice);
    const like = typeof holder[key] === "string" ? String(number) : number;
    if (action % 6 === 0) Array.isArray(holder) ? holder.splice(key, 1) : delete holder[key];
    else
      holder[key] = pick(
        [null, like, like, like, pick(WORDS, choice), structuredClone(other[otherKey])],
        action,
      );
  }
  return document;
});

fuzzFiles("a well-formed LightGBM file that makes no sense", fromLightgbm, TEXT_FILES, (file, edits) => {
  const lines = String(file)
    .replace(/^\[(?!categorical).*\n/gm, "")
    .split("\n");
  for (const [at, action, choice] of edits) {
    const line = at % lines.length;
    const words = lines[line].split(/([ =,])/);
    const place = Math.min(2 + 2 * (action % (words.length >> 1 || 1)), words.length - 1);
    words[place] = pick([pick(NUMBERS, choice), pick(NUMBERS, choice), pick(WORDS, choice)], action >> 8);
    lines.splice(
      line,
      1,
      ...pick([[], [pick(lines, choice)], ...times(6, () => [words.join("")])], action >> 16),
    );
  }
  return lines.join("\n");
});
