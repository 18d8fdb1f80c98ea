import type { Command } from "commander";
import {
  aList,
  aValue,
  DATA_FILE,
  MODEL_FILE,
  THREADS,
  withExamples,
  withImportFlags,
  withOutputFlags,
  withReadingFlags,
} from "../flags.js";
import type { Terminal } from "../terminal.js";

export function addPredict(program: Command, terminal: Terminal): void {
  const command = program
    .command("predict")
    .summary("predict each row of a file, as CSV")
    .description("Writes a prediction for each row of a file of any length, in the same order, as CSV.")
    .usage("<model> <file> [options]")
    .argument("<model>", MODEL_FILE)
    .argument("<file>", DATA_FILE)
    .optionsGroup("Columns to add:")
    .option("--keep <columns>", "copy these from the file, as in id,name", aList)
    .option("--keep-all", "copy all of them")
    .option("--probabilities", "the probability of each class")
    .option("--intervals", "an interval for each prediction, from a model that was fitted with --intervals")
    .option(
      "--coverage <share>",
      "the share of true values that the intervals should hold (default: 0.9)",
      aValue,
    )
    .option("--reasons", "the columns that did most for each prediction")
    .option("--top <count>", "how many reasons (default: 3)", aValue)
    .option("--background <file>", "typical rows, which the reasons of a compact or ONNX model need")
    .optionsGroup("Output:")
    .option("-o, --out <file>", "by default, standard output")
    .option(...THREADS);
  withExamples(
    withReadingFlags(
      withImportFlags(withOutputFlags(command, "write a JSON object a line, in place of CSV")),
    ),
    "coppice predict sales.coppice new.csv --keep id --out predictions.csv",
    "coppice predict churn.coppice customers.parquet --probabilities --reasons",
    "cat new.csv | coppice predict xgboost.json - | head",
  ).action(async (model, file, flags) =>
    (await import("../prediction/predict.js")).predict(model, file, flags, terminal),
  );
}
