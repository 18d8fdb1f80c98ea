// The playground's main flow takes a file through every view, to a report and predictions. Each browser must find this.

import { AutoBoostRegressor, RandomForestRegressor, trainTestSplit } from "coppice";
import { readCsv } from "coppice/csv";
import { times } from "../../support/random.js";

const house = (i) => `${40 + i},5;${["Oslo", "Bern"][i % 2]};${1000 + 20 * i + 300 * (i % 2)}`;
export const HOUSES = ["area;town;price", ...times(80, house)].join("\n");
export const NEW_HOUSES = "town,area\nBern,55\nOslo,101.5";

export function expectedFlow() {
  const table = readCsv(HOUSES);
  const { XTrain, XTest, yTrain, yTest } = trainTestSplit(table.drop("price"), table.numbers("price"));
  const models = [new RandomForestRegressor(), new AutoBoostRegressor()].map((model) => {
    const [first, second] = model.fit(XTrain, yTrain).predict(readCsv(NEW_HOUSES));
    return {
      score: model.score(XTest, yTest).toFixed(3),
      report: `${model.kind}, scored on 20 rows`,
      predictions: `prediction,town,area\n${first},Bern,55\n${second},Oslo,101.5\n`,
    };
  });
  return {
    firstRow: ["40.5", "Oslo", "1000"],
    titles: ["A tree for price", "area in 4 bins"],
    kept: "2 of 2 columns kept",
    models,
  };
}
