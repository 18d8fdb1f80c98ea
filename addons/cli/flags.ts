// The flags that several commands share, and how their values are read. A flag is named after the library's option, which
// checks its value.

import { type Command, InvalidArgumentError, Option } from "commander";
import type { Task } from "../../bindings/data/task.js";
import type { CsvOptions } from "../csv/options.js";

export type Settings = Readonly<Record<string, unknown>>;

/** A number, `true`, `null`, a list or an object as in JSON, and otherwise the text itself. */
export function aValue(text: string): unknown {
  if (text.trim() !== "" && Number.isFinite(Number(text))) return Number(text);
  try {
    return JSON.parse(text);
  } catch {
    if (/^[[{]/.test(text)) throw new InvalidArgumentError("It starts as JSON does, but is not JSON.");
    return text;
  }
}

/** Items between commas, or a JSON list of items that have commas. The flag may be repeated. */
export function aList(text: string, earlier: readonly string[] = []): string[] {
  const items = /^\[\s*"/.test(text) ? (aValue(text) as unknown[]).map(String) : text.split(",");
  return [...earlier, ...items.map((item) => item.trim())];
}

/** As `aList`, with each item read by `aValue`. */
export function aValueList(text: string, earlier: readonly unknown[] = []): unknown[] {
  return [...earlier, ...(text.startsWith("[") ? (aValue(text) as unknown[]) : aList(text).map(aValue))];
}

/** As `aList`. It refuses `column=text`, which other flags take, and which would match no cell here. */
function missingTexts(text: string, earlier?: readonly string[]): string[] {
  if (/^\{|^[^[=].*=/.test(text)) {
    throw new InvalidArgumentError(
      `It applies to every column. For a text that has =, write a list, as in '["a=b"]'.`,
    );
  }
  return aList(text, earlier);
}

/** `column=value` pairs, or one value for every column. A value may be a comma. */
function byColumn(text: string, earlier?: string | Settings): string | Settings {
  const matches = [...text.matchAll(/(.+?)=(,|[^,=]*)(?:,|$)/g)];
  if (matches.length === 0 && typeof earlier !== "object") return text;
  if (typeof earlier === "string" || matches.map(([pair]) => pair).join("") !== text) {
    throw new InvalidArgumentError("Write every item as column=value, or give one value alone.");
  }
  return {
    ...(earlier as Settings),
    ...Object.fromEntries(matches.map(([, name, value]) => [name.trim(), value])),
  };
}

function aSetting(text: string, earlier: Settings = {}): Settings {
  const [, name, value] = /^([\w-]+)=(.*)$/s.exec(text) ?? [];
  if (name === undefined) throw new InvalidArgumentError("Write it as name=value, such as maxDepth=5.");
  return { ...earlier, [name.replace(/[-_](\w)/g, (_, letter) => letter.toUpperCase())]: aValue(value) };
}

export function setFlag(description: string): Option {
  return new Option("--set <option=value>", `${description}; may be repeated`).argParser(aSetting);
}

export function choiceFlag(flags: string, description: string, choices: readonly string[]): Option {
  return new Option(flags, description).choices(choices);
}

/** Some lines for the end of a command's help. */
export function withExamples(command: Command, ...lines: string[]): Command {
  return command.addHelpText("after", `\nExamples:\n${lines.map((line) => `  ${line}`).join("\n")}`);
}

export const DATA_FILE = "CSV, gzipped CSV (.gz) or Parquet; - for standard input";

function readingFlags(): Option[] {
  const flag = (
    flags: string,
    description: string,
    parse?: (text: string, earlier: never) => unknown,
  ): Option =>
    parse ? new Option(flags, description).argParser(parse as never) : new Option(flags, description);
  return [
    choiceFlag("--on-invalid <what>", "what to do with a cell that does not fit its column", [
      "error",
      "missing",
    ]),
    flag("--missing <texts>", "more texts that mean a missing value, as in n.a.,-999", missingTexts),
    flag("--types <column=type>", "read columns as number, text, boolean or date", byColumn),
    flag("--decimal <mark>", "the decimal mark, or column=mark", byColumn),
    flag("--date-order <order>", "dmy, mdy or ymd, or column=order", byColumn),
    flag("--durations <form>", "whether 22:28 is m:ss or h:mm, or column=form", byColumn),
    flag("--first-year <year>", "the earliest year that two digits can mean", aValue),
    flag("--encoding <name>", "such as windows-1252 or utf-16le (default: utf-8)"),
    flag("--delimiter <character>", "the character between cells, or tab", (text) =>
      text.replace(/^(tab|\\t)$/, "\t"),
    ),
    flag("--quote <character>", "the character that encloses cells"),
    flag("--no-quote", "quotes are ordinary text"),
    flag("--header", "the first row names the columns"),
    flag("--no-header", "the first row is data; the columns are x0, x1 and so on"),
    flag("--names <names>", "names for all the columns", aList),
    flag("--skip-lines <count>", "lines above the table, or which to leave out, as [2,3]", aValue),
    flag("--skip-footer <count>", "lines below the table", aValue),
    choiceFlag("--on-ragged <what>", "what to do with a row of the wrong length", ["error", "pad", "skip"]),
    choiceFlag("--on-duplicate-name <what>", "what to do with a repeated name", ["error", "rename"]),
  ];
}

export function withReadingFlags(command: Command): Command {
  for (const flag of readingFlags()) command.addOption(flag.helpGroup("Reading the file:"));
  return command;
}

/** The options of the reader among a command's flags. */
export function readingOptions(flags: CsvOptions): CsvOptions {
  const names = readingFlags().map((flag) => flag.attributeName());
  return Object.fromEntries(Object.entries(flags).filter(([name]) => names.includes(name)));
}

export interface OutputFlags {
  readonly out?: string;
  readonly force?: boolean;
  readonly json?: boolean;
}

export function withOutputFlags(command: Command, json = "print the result as JSON"): Command {
  return command
    .option("-f, --force", "overwrite files that exist")
    .option("--json", json)
    .option("-q, --quiet", "print no progress and no notes");
}

export const THREADS = [
  "--threads <count>",
  "how many threads to use (default: one per core)",
  aValue,
] as const;

/** The flags of every command that learns from a file. */
export interface TrainingFlags extends CsvOptions, OutputFlags {
  readonly target: string;
  readonly task?: Task;
  readonly columns?: readonly string[];
  readonly drop?: readonly string[];
  readonly keep?: readonly string[];
  readonly groups?: string;
  readonly time?: string;
  readonly set?: Settings;
  readonly seed?: number;
  readonly threads?: number;
  readonly redis?: string;
  readonly report?: string | false;
}

export function withTrainingFlags(
  command: Command,
  keep = "columns to use though they look like ids",
): Command {
  return command
    .argument("<file>", DATA_FILE)
    .optionsGroup("The data:")
    .requiredOption("-t, --target <column>", "the column to predict")
    .addOption(
      choiceFlag("--task <task>", "by default, inferred from the target", ["classification", "regression"]),
    )
    .option("--columns <columns>", "use only these, as in age,city", aList)
    .option("--drop <columns>", "leave these out", aList)
    .option("--keep <columns>", keep, aList)
    .option("--groups <column>", "hold out the rows that share its value together")
    .option("--time <column>", "fit on earlier rows and score later ones")
    .optionsGroup("The model:")
    .option("--seed <number>", "the seed of every random choice (default: 0)", aValue)
    .option(...THREADS)
    .option("--redis <url>", "spread the fits over the processes of coppice worker on this Redis");
}

export const MODEL_NAMES = ["auto", "boosting", "forest", "tree", "linear", "adaboost", "scorecard"] as const;

export type ModelName = (typeof MODEL_NAMES)[number];

export function modelFlag(description: string): Option {
  return choiceFlag("-m, --model <name>", description, MODEL_NAMES);
}

export const MODEL_FILE = "a file of Coppice, XGBoost, LightGBM or ONNX; - for standard input";

export interface ImportFlags {
  readonly columns?: readonly string[];
  readonly set?: Settings;
}

export function withImportFlags(command: Command): Command {
  return command
    .optionsGroup("Another library's model:")
    .option("--columns <names>", "the names of its columns in order, if it has none", aList)
    .addOption(setFlag('an option of its import, as in classes=["no","yes"]'));
}
