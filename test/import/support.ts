import { readdirSync, readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { fromLightgbm, fromXgboost } from "coppice/import";

/** `npm run test:import` names a folder of larger models. */
const FOLDER = process.env.COPPICE_IMPORTS ?? "test/fixtures/import";

/** Every case that test/fixtures/import/make.py recorded, under every version. */
export const CASES = readdirSync(FOLDER)
  .filter((name) => name.endsWith(".json.gz"))
  .sort()
  .flatMap((name) => {
    const maker = name.replace(".json.gz", "");
    const read = maker.startsWith("xgboost") ? fromXgboost : fromLightgbm;
    return Object.entries(JSON.parse(gunzipSync(readFileSync(`${FOLDER}/${name}`)))).map(
      ([title, recorded]) => {
        const [file, ubjson] = [recorded.file, recorded.ubjson].map(
          (text) => text && Buffer.from(text, "base64"),
        );
        const open = (options = {}, content = file) => read(content, { ...recorded.options, ...options });
        return { ...recorded, maker, title, file, ubjson, read, open };
      },
    );
  });

/** The case with this title, from the newest version of the library. */
export function latest(library, title) {
  return CASES.findLast((each) => each.maker.startsWith(library) && each.title === title);
}

/** A case for each link, and for each thing that an imported column or ensemble can have. */
export const VARIED = [
  ...[
    "binary:hinge",
    "reg:logistic",
    "multi:softprob of two classes",
    "a number as missing",
    "category codes",
    "pandas categories",
  ].map((title) => latest("xgboost", title)),
  ...[
    "regression with reg_sqrt",
    "cross_entropy_lambda",
    "one against all",
    "a random forest",
    "zero_as_missing",
    "zero_as_missing with categories",
  ].map((title) => latest("lightgbm", title)),
];

/** A classifier's probabilities or a regressor's predictions. */
export function outputsOf(model, X) {
  return model.task === "regression" ? model.predict(X) : model.predictProba(X).data;
}
