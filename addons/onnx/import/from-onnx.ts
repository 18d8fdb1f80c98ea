import { CoppiceError } from "../../../bindings/base/errors.js";
import { bytesOf, checkFileKind } from "../../../bindings/base/file-kind.js";
import { resolveOptions } from "../../../bindings/base/options.js";
import { show } from "../../../bindings/base/text.js";
import type { Label } from "../../../bindings/data/labels.js";
import type { Task } from "../../../bindings/data/task.js";
import { withState } from "../../../bindings/models/base/model.js";
import { ImportedClassifier, ImportedRegressor } from "../../../bindings/models/imported/index.js";
import { IMPORT_RULES, type Naming } from "../../../bindings/models/imported/options.js";
import type { ImportedState } from "../../../bindings/models/imported/state.js";
import { damagedFile, type Graph, MODEL, type ModelFile } from "../format.js";
import { readNotes, withoutMissingNodes } from "../notes.js";
import { decode } from "../protobuf.js";
import { readColumns } from "./columns.js";
import { buildState } from "./ensemble.js";
import { readGraph } from "./graph.js";
import { producerOf } from "./producers.js";

export interface FromOnnxOptions {
  /** The task that you expect. It is checked against the file, and sets the result's type. Default `null`: either. */
  task?: Task | null;
  /**
   * A name for each column, in the file's order. Rows are then matched by name. Default `null`: the file's own
   * names, and where it has none, columns are matched by position.
   */
  columns?: readonly string[] | null;
  /**
   * For a column that LightGBM or XGBoost split as categories, the text that each of its codes 0, 1, 2… stands for.
   * The model then takes that text. Default none: it takes the codes.
   */
  categories?: Readonly<Record<string, readonly string[]>>;
}

/**
 * Opens the tree ensemble in an ONNX file, as skl2onnx, onnxmltools (XGBoost, LightGBM), CatBoost and `toOnnx` write
 * them. The imputers, scalers and encoders of a scikit-learn pipeline become part of the trees. `L` is the type of the labels.
 *
 * @example fromOnnx(await readFile("churn.onnx"), { task: "classification", columns: ["age", "visits"] });
 */
export function fromOnnx<L extends Label = Label>(
  bytes: Uint8Array | ArrayBuffer,
  options: FromOnnxOptions & { task: "classification" },
): ImportedClassifier<L>;
export function fromOnnx(
  bytes: Uint8Array | ArrayBuffer,
  options: FromOnnxOptions & { task: "regression" },
): ImportedRegressor;
export function fromOnnx(
  bytes: Uint8Array | ArrayBuffer,
  options?: FromOnnxOptions,
): ImportedClassifier | ImportedRegressor;
export function fromOnnx(
  bytes: Uint8Array | ArrayBuffer,
  options?: FromOnnxOptions,
): ImportedClassifier | ImportedRegressor {
  const { task, ...naming } = resolveOptions<FromOnnxOptions>("fromOnnx", IMPORT_RULES, options);
  const file = readFile(bytes);
  const state = readState(file, bytes.byteLength, naming);
  const model = state.classes.length > 0 ? new ImportedClassifier() : new ImportedRegressor();
  if (task && task !== model.task) {
    throw new CoppiceError(
      "INVALID_MODEL",
      `This ONNX file holds a model for ${model.task}, but task is "${task}".`,
    );
  }
  return withState(model, state);
}

function readState(file: ModelFile & { graph: Graph }, fileBytes: number, naming: Naming): ImportedState {
  const [notes, producer] = [readNotes(file), producerOf(file)];
  try {
    const graph = notes ? withoutMissingNodes(file.graph) : file.graph;
    const written = readGraph(graph, fileBytes, naming.columns?.length);
    const model = producer.correct?.(written) ?? written;
    const { classes, scores } = model;
    const areBigints = notes?.hasBigintLabels && classes.every(Number.isInteger);
    const withLabels = { ...model, classes: areBigints ? classes.map(BigInt) : classes };
    const state = buildState(withLabels, readColumns(model, notes, naming, producer));
    for (const { table } of scores.parts) producer.check?.(table);
    return state;
  } catch (cause) {
    if (!(producer.advice && cause instanceof CoppiceError && cause.code === "UNSUPPORTED")) throw cause;
    throw new CoppiceError(cause.code, `${cause.message} ${producer.advice}`, { cause });
  }
}

function readFile(input: unknown): ModelFile & { graph: Graph } {
  checkFileKind("fromOnnx", "onnx", input);
  const bytes = bytesOf(input);
  if (!bytes) {
    throw new CoppiceError(
      "INVALID_MODEL",
      `fromOnnx takes the bytes of a file, as a Uint8Array or an ArrayBuffer, but got ${show(input)}.`,
    );
  }
  let file: ModelFile;
  try {
    file = decode(MODEL, bytes);
  } catch (cause) {
    if (cause instanceof CoppiceError) throw cause;
    const reason = (cause as Error).message;
    throw new CoppiceError("INVALID_MODEL", `This is not an ONNX file, or it is damaged: ${reason}.`, {
      cause,
    });
  }
  const { graph, opsets } = file;
  if (!graph || !opsets)
    throw damagedFile(`it has no ${graph ? "operator sets" : "graph"}, and may be cut short`);
  return { ...file, graph };
}
