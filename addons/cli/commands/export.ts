import type { Command } from "commander";
import { aValue, choiceFlag, MODEL_FILE, withExamples, withImportFlags, withOutputFlags } from "../flags.js";
import type { Terminal } from "../terminal.js";

export function addExport(program: Command, terminal: Terminal): void {
  const command = program
    .command("export")
    .summary("write a model as ONNX, SQL or a compact file")
    .description(
      "Writes a model as ONNX, as one SQL query, or as a compact file that keeps only what prediction needs.",
    )
    .usage("<model> --to <format> [options]")
    .argument("<model>", MODEL_FILE)
    .optionsGroup("Output:")
    .addOption(
      choiceFlag("--to <format>", "by default, inferred from the ending of --out", [
        "onnx",
        "sql",
        "compact",
      ]),
    )
    .option("-o, --out <file>", "by default, standard output");
  withOutputFlags(command, "describe the file that was written, as JSON")
    .optionsGroup("SQL:")
    .addOption(choiceFlag("--dialect <name>", "the database", ["duckdb", "postgresql", "sqlite", "spark"]))
    .option("--table <name>", "the table or view to score, as in shop.orders")
    .option("--coverage <share>", "the coverage of a model's intervals (default: 0.9)", aValue);
  withExamples(
    withImportFlags(command),
    "coppice export sales.coppice --out sales.onnx",
    "coppice export sales.coppice --to sql --dialect postgresql --table shop.orders",
    "coppice export lightgbm.txt --to compact --out small.coppice",
  ).action(async (model, flags) =>
    (await import("../prediction/export.js")).exportModel(model, flags, terminal),
  );
}
