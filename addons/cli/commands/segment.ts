import type { Command } from "commander";
import {
  aValue,
  aValueList,
  modelFlag,
  setFlag,
  withExamples,
  withOutputFlags,
  withReadingFlags,
  withTrainingFlags,
} from "../flags.js";
import type { Terminal } from "../terminal.js";

export function addSegment(program: Command, terminal: Terminal): void {
  const command = program
    .command("segment")
    .summary("cut a column into the ranges or groups in which the target differs")
    .description(
      "Cuts a column where the target changes, and gives each segment's mean with its 95% interval. " +
        "With --model, it also says whether a model for each segment beats one for all.",
    )
    .usage("<file> --target <column> [--by <column>] [options]");
  withTrainingFlags(command)
    .option("--by <column>", "the column to cut (default: each in turn)")
    .option("--bins <count>", "the most segments, or auto (default: 5)", aValue)
    .option("--cuts <values>", "your own cuts, as in 25,40,65", aValueList)
    .option("--special-values <values>", "values that get segments of their own, as in -999", aValueList)
    .option(
      "--monotonic <trend>",
      "increasing, decreasing, peak, valley, auto or simplest (the default); null for any",
    )
    .option("--min-bin-share <share>", "the least share of the rows in a segment", aValue)
    .option("--positive <class>", "the class whose share is shown (default: the last)")
    .addOption(modelFlag("fit this for each segment of --by"))
    .addOption(setFlag("another option of the bins, as in method=optimal"))
    .optionsGroup("Output:")
    .option("-o, --out <file>", "save the segments, with their models")
    .option("--plot <file>", "draw the segments of --by as SVG");
  withExamples(
    withReadingFlags(withOutputFlags(command)),
    "coppice segment sepsis.csv --target survived --by age --plot age.svg",
    "coppice segment sepsis.csv --target survived --by age --model linear",
    "coppice segment loans.csv --target default --by income --special-values=-999 --monotonic decreasing",
    "coppice segment loans.csv --target default",
  ).action(async (file, flags) => (await import("../training/segment.js")).segment(file, flags, terminal));
}
