import type { Command } from "commander";
import {
  aValue,
  choiceFlag,
  modelFlag,
  setFlag,
  withExamples,
  withOutputFlags,
  withReadingFlags,
  withTrainingFlags,
} from "../flags.js";
import type { Terminal } from "../terminal.js";

export function addSelect(program: Command, terminal: Terminal): void {
  const command = program
    .command("select")
    .summary("find the few columns that a model needs")
    .description(
      "Adds columns one at a time, and keeps the fewest that score about as well as any number. " +
        "The whole search is also scored on rows that took no part in it.",
    )
    .usage("<file> --target <column> [options]");
  withTrainingFlags(command, "columns to select whatever they add")
    .option("--count <count>", "how many to keep, or best for the highest score", aValue)
    .addOption(
      choiceFlag("--search <kind>", "forward, the default, skips near-copies", ["forward", "ranking"]),
    )
    .option("--tolerance <share>", "how much of the best score's lead to give up (default: 0.01)", aValue)
    .option("--scoring <metric>", "such as neg_log_loss (default: roc_auc or r2)")
    .addOption(modelFlag("the model that gets the columns (default: linear)"))
    .addOption(setFlag("an option of FeatureSelector, as in cv=10"))
    .optionsGroup("Output:")
    .option("-o, --out <file>", "save the model of the kept columns")
    .option("--report <file>", "write a report on it");
  withExamples(
    withReadingFlags(withOutputFlags(command)),
    "coppice select tumours.csv --target malignant",
    "coppice select sales.csv --target price --count 5 --keep area --out five.coppice",
    "coppice select sales.csv --target price --json | jq -r '.selected[]'",
  ).action(async (file, flags) => (await import("../training/select.js")).select(file, flags, terminal));
}
