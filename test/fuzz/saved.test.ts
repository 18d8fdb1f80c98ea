import { deepStrictEqual } from "node:assert";
import { loadModel, saveModel } from "coppice";
import { loadPredictor } from "coppice/predict";
import fc from "fast-check";
import { expect } from "vitest";
import { SUBJECTS } from "../contract/subjects";
import { contentOf, unwrap, wrap } from "../persistence/files";
import { answersOf, isServed } from "../predictor/answers";
import { attempt, checkPredictions, fuzz, index, NUMBERS, pick, REFUSED } from "./support";
import { use } from "./uses";

const FILES = SUBJECTS.filter(({ isStateless }) => !isStateless).flatMap(({ title, fitted, data }) => {
  const model = fitted();
  const full = {
    title,
    bytes: saveModel(model),
    hasPredictor: isServed(model),
    ...data({ seed: 2, rowCount: 12 }),
  };
  const compact = { ...full, title: `compact ${title}`, bytes: saveModel(model, { compact: true }) };
  return Buffer.from(compact.bytes).equals(full.bytes) ? [full] : [full, compact];
});
const file = fc.noBias(fc.constantFrom(...FILES.map(({ title }) => title)));
const WORDS = [
  "",
  "text",
  "number",
  "date",
  "boolean",
  "pooled",
  "constant",
  "Softmax",
  "Share",
  "Exp",
  "__proto__",
];
const OTHERS = [null, true, false, 3n, [], {}, new Float64Array(), Int32Array.of(1)];

function opens(title, damage) {
  const { bytes, hasPredictor, X, y } = FILES.find((each) => each.title === title);
  const saved = attempt(() => damage(bytes));
  const model = saved === REFUSED ? REFUSED : attempt(() => loadModel(saved));
  if (model !== REFUSED) use(model, X, y);
  if (hasPredictor && saved !== REFUSED) checkPredictor(saved, model, X.slice(0, 4));
  return model !== REFUSED;
}

/** A predictor opens what `loadModel` opens. It opens more only where the fault is in an option that only a fit reads. */
function checkPredictor(saved, model, X) {
  const predictor = attempt(() => loadPredictor(saved));
  if (model !== REFUSED && model.isFitted && isServed(model)) {
    // Only `loadModel` knows the default of an option that the file has lost. Saving again writes it down.
    if (predictor === REFUSED)
      expect(() => loadPredictor(saved)).toThrow(/its field "(loss|method|nEstimators)"/);
    const opened = predictor === REFUSED ? loadPredictor(saveModel(model)) : predictor;
    deepStrictEqual(answersOf(opened, X), answersOf(model, X));
  } else if (predictor !== REFUSED) {
    expect(() => loadModel(saved)).toThrow(
      /damaged: (\w*(Classifier|Regressor|CV|KFold)\b|its field "scores")|Upgrade Coppice/,
    );
    checkPredictions(predictor, X);
  }
}

/** Every field and item as `[holder, key]`, but only one item of each typed array and one option of each model. */
function placesIn(holder, choice, isOneEnough = ArrayBuffer.isView(holder)) {
  const keys = Object.keys(holder);
  return (isOneEnough && keys.length > 0 ? [pick(keys, choice)] : keys).flatMap((key) => {
    const value = holder[key];
    const isNested = typeof value === "object" && value !== null;
    return [[holder, key], ...(isNested ? placesIn(value, choice, key === "options" || undefined) : [])];
  });
}

function change(content, [action, at, item, choice]) {
  const places = placesIn(content, item);
  // Numbers in arrays are what kernels read, so half of the edits go to them.
  const cells = places.filter(([holder]) => ArrayBuffer.isView(holder));
  const [holder, key] = pick(at % 2 && cells.length > 0 ? cells : places, at >> 1);
  const value = holder[key];
  if (action === "borrow") {
    const alike = placesIn(contentOf(pick(FILES, item).bytes), choice).filter(([, name]) => name === key);
    const [other, name] = pick(alike.length > 0 ? alike : [[holder, key]], choice);
    if (!ArrayBuffer.isView(holder) || typeof other[name] === "number") holder[key] = other[name];
  } else if (typeof value === "number" && (action !== "retype" || ArrayBuffer.isView(holder))) {
    holder[key] = pick(action === "nudge" ? [value + 1, value - 1, -value, value * 2] : NUMBERS, choice);
  } else if (action === "retype") {
    holder[key] = key === "kind" ? 1 : structuredClone(pick([...OTHERS, 1, "x"], choice));
  } else if (typeof value === "string") {
    holder[key] = pick(key === "kind" ? SUBJECTS.map(({ kind }) => kind) : WORDS, choice);
  } else if (ArrayBuffer.isView(value) && action === "replace") {
    value.fill(pick(NUMBERS, choice));
  } else if (value?.toReversed) {
    const longer = value.constructor.from([...value, ...value.slice(-1)]);
    holder[key] = pick([value.toReversed(), value.slice(1), value.slice(0, -1), longer], choice);
  } else {
    holder[key] = typeof value === "boolean" ? !value : null;
  }
}

const edits = (...parts) => fc.array(fc.tuple(...parts), { minLength: 1, maxLength: 3 });
const action = fc.constantFrom("replace", "replace", "nudge", "borrow", "retype");

fuzz(
  "a file with edited fields and a valid checksum gives a working model or a CoppiceError",
  900,
  fc.tuple(file, edits(action, index, index, index)),
  ([title, changes]) =>
    opens(title, (bytes) => {
      const content = contentOf(bytes);
      for (const each of changes) change(content, each);
      return saveModel(content);
    }),
);

fuzz(
  "a file with damaged bytes and a valid checksum gives a working model or a CoppiceError",
  450,
  fc.tuple(file, edits(fc.boolean(), index, fc.nat(255))),
  ([title, changes]) =>
    opens(title, (bytes) => {
      const { header, arrays } = unwrap(bytes);
      const text = Buffer.from(header);
      for (const [isInHeader, at, byte] of changes) {
        if (isInHeader || arrays.length === 0)
          text[at % text.length] = pick(Buffer.from('0189-.e"[]{},:a'), byte);
        else arrays[at % arrays.length] = byte;
      }
      return wrap({ header: text, arrays });
    }),
);
