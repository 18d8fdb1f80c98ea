// `coppice export`

import { extname } from "node:path";
import { CoppiceError } from "../../../bindings/base/errors.js";
import { counted } from "../../../bindings/base/text.js";
import {
  type Component,
  ConformalRegressor,
  DateFeatures,
  type Estimator,
  Pipeline,
  saveModel,
} from "../../../bindings/index.js";
import { toOnnx } from "../../onnx/index.js";
import { type SqlDialect, toSql } from "../../sql/index.js";
import type { ImportFlags, OutputFlags } from "../flags.js";
import { Outputs } from "../output/file.js";
import type { Terminal } from "../terminal.js";
import { misuse } from "../wording.js";
import { openModel } from "./model-file.js";

type Format = "onnx" | "sql" | "compact";

interface ExportFlags extends ImportFlags, OutputFlags {
  readonly to?: Format;
  readonly dialect?: SqlDialect;
  readonly table?: string;
  readonly coverage?: number;
}

const ENDINGS: Readonly<Record<string, Format>> = { ".onnx": "onnx", ".sql": "sql", ".coppice": "compact" };

export async function exportModel(path: string, flags: ExportFlags, terminal: Terminal): Promise<void> {
  const { out = "-" } = flags;
  const format = flags.to ?? ENDINGS[extname(out).toLowerCase()];
  if (format === undefined) throw misuse("Pass --to onnx, --to sql or --to compact.");
  const convert = converter(format, flags, terminal);
  if (out === "-" && (flags.json || (format !== "sql" && terminal.host.stdout.isTTY))) {
    throw misuse(
      `${flags.json ? "With --json, standard output is taken" : "This file is not text"}. Pass --out.`,
    );
  }
  const outputs = await Outputs.check(terminal, [out], [path], flags);
  const model = await openModel(path, flags, terminal);
  const content = convert(model);
  await outputs.save(out, content);
  const bytes = Buffer.byteLength(content);
  if (flags.json)
    await terminal.print(`${JSON.stringify({ kind: model.kind, format, file: out, bytes }, null, 2)}\n`);
  else if (out !== "-") terminal.note(`Wrote ${counted(bytes, "byte")} to ${out}.`);
}

function converter(
  format: Format,
  flags: ExportFlags,
  terminal: Terminal,
): (model: Component) => string | Uint8Array {
  const { dialect, table, coverage } = flags;
  if (format === "sql") {
    if (dialect === undefined || table === undefined) {
      throw misuse("SQL needs --dialect and --table, as in --dialect postgresql --table orders.");
    }
    return (model) => `${toSql(model as Estimator, { dialect, table: table.split("."), coverage })}\n`;
  }
  const sqlFlag = (["dialect", "table", "coverage"] as const).find((flag) => flags[flag] !== undefined);
  if (sqlFlag) throw misuse(`--${sqlFlag} is for --to sql.`);
  return (model) =>
    format === "onnx" ? toOnnx(withoutWrappers(model, terminal)) : saveModel(model, { compact: true });
}

/** ONNX has no place for what `coppice fit` may put around a model. */
function withoutWrappers(model: Component, terminal: Terminal): Estimator {
  const inner = model instanceof ConformalRegressor ? model.estimator : model;
  if (
    inner instanceof Pipeline &&
    Object.values(inner.options).some((step) => step instanceof DateFeatures)
  ) {
    throw new CoppiceError(
      "UNSUPPORTED",
      "This model expands dates into their parts, which an ONNX file cannot do. Export it with --to sql, or fit it with --no-date-parts.",
    );
  }
  if (inner !== model) terminal.warn("note: The ONNX file gives the predictions without their intervals.");
  return inner;
}
