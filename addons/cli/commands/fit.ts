import type { Command } from "commander";
import {
  modelFlag,
  setFlag,
  withExamples,
  withOutputFlags,
  withReadingFlags,
  withTrainingFlags,
} from "../flags.js";
import type { Terminal } from "../terminal.js";

export function addFit(program: Command, terminal: Terminal): void {
  const command = program
    .command("fit")
    .summary("fit a model to a file, score it and write a report")
    .description(
      "Fits a model on four fifths of the rows and scores it on the rest, beside a baseline. " +
        "Then fits it on all rows, and writes it and a report.",
    )
    .usage("<file> --target <column> [options]");
  withTrainingFlags(command)
    .addOption(modelFlag("auto is boosting that needs no tuning").default("auto"))
    .addOption(setFlag("an option of the model, as in maxDepth=5"))
    .option("--intervals", "let a regressor give prediction intervals; takes five more fits")
    .option("--no-date-parts", "do not add each date's year, month, day, weekday and hour")
    .option("--no-refit", "save the model that was scored, and skip the second fit")
    .optionsGroup("Output:")
    .option("-o, --out <file>", "the model (default: sales.coppice for sales.csv)")
    .option("--report <file>", "the report (default: beside the model, as sales.report.html)")
    .option("--no-report", "write none");
  withExamples(
    withReadingFlags(withOutputFlags(command)),
    "coppice fit sales.csv --target price",
    "coppice fit visits.parquet --target readmitted --groups patient --drop discharge_note",
    "coppice fit sales.csv.gz --target units --time day --intervals",
    "coppice fit loans.csv --target default --model forest --set nEstimators=500",
  ).action(async (file, flags) => (await import("../training/fit.js")).fit(file, flags, terminal));
}
