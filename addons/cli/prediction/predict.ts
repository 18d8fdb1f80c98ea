// `coppice predict`

import { CoppiceError } from "../../../bindings/base/errors.js";
import { counted } from "../../../bindings/base/text.js";
import type { Schema } from "../../../bindings/data/schema.js";
import type { Table } from "../../../bindings/data/table.js";
import type { CsvOptions } from "../../csv/options.js";
import { csvHeader, csvRows, rowChunks, withFreeNames } from "../../csv/write.js";
import { readParts, readTable } from "../../files/read.js";
import { LEAVE_OUT_ADVICE } from "../../parquet/options.js";
import { thinnedRows } from "../../plot/thinning.js";
import { onRows } from "../../study/rows.js";
import { type ImportFlags, type OutputFlags, readingOptions } from "../flags.js";
import { Outputs } from "../output/file.js";
import { jsonRows } from "../output/rows.js";
import type { Terminal } from "../terminal.js";
import { misuse } from "../wording.js";
import { type AnswerFlags, answerOf, withImplied } from "./answers.js";
import { inputSchema, ModelInput } from "./input.js";
import { openModel } from "./model-file.js";

interface PredictFlags extends CsvOptions, ImportFlags, OutputFlags, AnswerFlags {
  readonly keep?: readonly string[];
  readonly keepAll?: boolean;
  readonly threads?: number;
}

/** The time for reasons grows with the background's rows, and more rows would hardly change them. */
const BACKGROUND_ROWS = 100;

export async function predict(
  modelPath: string,
  file: string,
  given: PredictFlags,
  terminal: Terminal,
): Promise<void> {
  const flags = withImplied(given);
  const { out = "-", json = false, threads } = flags;
  const inputs = [modelPath, file, flags.background];
  if (inputs.filter((path) => path === "-").length > 1)
    throw misuse("Only one file can come from standard input.");
  const outputs = await Outputs.check(terminal, [out], inputs, flags);
  const model = await openModel(modelPath, flags, terminal);
  const schema = inputSchema(model, Boolean(flags.reasons || flags.intervals));
  const background =
    flags.background === undefined ? null : await readBackground(flags.background, schema, flags, terminal);
  const answer = answerOf(model, flags, background);
  const input = new ModelInput(schema, flags.keepAll ? "all" : [...new Set(flags.keep)]);
  const { needs, onNames } = input;
  let done = 0;
  await outputs.stream(out, async (write, signal) => {
    let hasHeader = json;
    const parts = readParts(terminal.source(file), { ...readingOptions(flags), needs, onNames });
    for await (const part of withOwnAdvice(parts, flags)) {
      const answers = await onRows(
        (row) => done + row,
        () => answer(input.features(part), { threads, signal }),
      );
      const columns = [...withFreeNames(input.copied(part, json), answers), ...answers];
      if (!hasHeader) await write(csvHeader(columns));
      hasHeader = true;
      for (const text of rowChunks(columns, part.rowCount, json ? jsonRows : csvRows)) await write(text);
      done += part.rowCount;
      if (out !== "-" || !terminal.host.stdout.isTTY) terminal.status(`Predicted ${counted(done, "row")}`);
    }
  });
  for (const warning of input.warnings()) terminal.warn(`note: ${warning}`);
  if (out !== "-") terminal.note(`Wrote ${counted(done, "prediction")} to ${out}.`);
}

/** The reader's option `columns` is not this command's `--columns`, which names a model's columns. */
async function* withOwnAdvice(
  parts: AsyncIterable<Table>,
  { keep, keepAll }: PredictFlags,
): AsyncGenerator<Table> {
  try {
    yield* parts;
  } catch (error) {
    if (!(error instanceof CoppiceError && error.message.endsWith(LEAVE_OUT_ADVICE))) throw error;
    const advice = keepAll
      ? "In place of --keep-all, list the columns to copy with --keep."
      : `Leave it out of ${keep ? "--keep, or of " : ""}the file.`;
    throw new CoppiceError(error.code, error.message.slice(0, -LEAVE_OUT_ADVICE.length) + advice, {
      cause: error,
    });
  }
}

async function readBackground(
  path: string,
  schema: Schema,
  flags: PredictFlags,
  terminal: Terminal,
): Promise<Table> {
  const input = new ModelInput(schema, []);
  const table = await readTable(terminal.source(path), { ...readingOptions(flags), needs: input.needs });
  return input.features(table).take(thinnedRows(table.rowCount, BACKGROUND_ROWS));
}
