import { CoppiceError } from "../../../bindings/base/errors.js";
import { type OptionRules, type Resolved, resolveOptions } from "../../../bindings/base/options.js";
import { aBoolean, arrayOf, aString, isPlainObject, orNull, rule } from "../../../bindings/base/rules.js";
import { counted, grouped } from "../../../bindings/base/text.js";
import { checkFinite } from "../../../bindings/data/features.js";
import { type Label, readClasses, type Target } from "../../../bindings/data/labels.js";
import { takeRows } from "../../../bindings/data/list.js";
import { readNumbers } from "../../../bindings/data/numbers.js";
import { isResampled, SOURCE } from "../../../bindings/data/source.js";
import { columnsOf, Table, type TableInput } from "../../../bindings/data/table.js";
import { CLASS, chosenClass } from "../../../bindings/inspection/chosen-class.js";
import { fittedColumns } from "../../../bindings/inspection/inputs.js";
import {
  checkKnownLabels,
  type Estimator,
  isEstimator,
  type TableState,
} from "../../../bindings/models/base/estimator.js";
import type { Classifier } from "../../../bindings/models/base/mixins.js";
import { stateOf } from "../../../bindings/models/base/model.js";
import { className, nameClasses } from "../names.js";
import { CLASS_NAMES, type ClassNameOptions, PLOT_RULES } from "../options.js";
import { thinnedRows } from "../thinning.js";
import { evaluateClassifier } from "./classification.js";
import { columnsSection } from "./columns.js";
import { dataSection } from "./data.js";
import { effectsSection } from "./effects.js";
import type { Subject } from "./findings.js";
import { figures, image, paragraph, quoted, section } from "./html.js";
import { measureImportance } from "./importance.js";
import { page } from "./page.js";
import { evaluateRegressor } from "./regression.js";
import { scoreSection, summary } from "./summary.js";

/** A part of your own, for the end of a report. */
export interface ReportSection {
  heading: string;
  /** A paragraph below the heading. */
  text?: string;
  /** SVG strings, such as those of `coppice/plot`. */
  plots?: readonly string[];
}

export interface ModelReportOptions extends ClassNameOptions {
  /**
   * `true` if the model has seen none of these rows, and `false` if it was fitted on some. Default `null`: the page says
   * that this is not known.
   */
  heldOut?: boolean | null;
  /** Default `null`: one that names the target. */
  title?: string | null;
  /** What to call `y`. Default `null`: "the target". */
  target?: string | null;
  /** Sentences to show near the top, such as which rows were left out. Default none. */
  notes?: readonly string[];
  /** The class whose probability is plotted. Default `null`: the rarer of two. With more, each plot chooses its own. */
  class?: Label | null;
  /** Default none. */
  sections?: readonly ReportSection[];
}

const SECTION_RULES: OptionRules<ReportSection> = {
  heading: [aString, undefined],
  text: [aString, ""],
  plots: [arrayOf(aString), []],
};

const RULES: OptionRules<ModelReportOptions> = {
  heldOut: [orNull(aBoolean), null],
  title: PLOT_RULES.title,
  target: [orNull(aString), null],
  notes: [arrayOf(aString), []],
  class: CLASS,
  classNames: CLASS_NAMES,
  sections: [arrayOf(rule<ReportSection>("{ heading, text, plots }", isPlainObject)), []],
};

/** More rows would move no score by much, and take longer. */
const MAX_ROWS = 100_000;
/** The most cells, or probabilities, of the rows that are scored. */
const MAX_CELLS = 10_000_000;

/**
 * A report on how well a fitted model does on `X` and `y`, for a reader who knows no statistics. It shows the scores
 * against a baseline, the mistakes, the most important columns and their effects, and a summary of the data.
 *
 * @returns An HTML document that needs no other file, no script and no network.
 * @example writeFileSync("report.html", modelReport(model, XTest, yTest, { heldOut: true, target: "price" }));
 */
export function modelReport(
  model: Estimator,
  X: TableInput,
  y: Target,
  options?: ModelReportOptions,
): string {
  const settings = resolveOptions("modelReport", RULES, options);
  const own = settings.sections.map((each) =>
    resolveOptions("A section of modelReport", SECTION_RULES, each),
  );
  if (X instanceof Table && isResampled(X[SOURCE])) {
    throw new CoppiceError(
      "INVALID_INPUT",
      "modelReport: a sampler made some of these rows, so their scores would say nothing of real ones. Pass real rows.",
    );
  }
  const table = fittedColumns("modelReport", model, X);
  const subject = readSubject(model, table, y, settings);
  const findings = subject.classes.length > 0 ? evaluateClassifier(subject) : evaluateRegressor(subject);
  const importance = measureImportance(subject);
  const { rowCount } = subject.X;
  const rows =
    rowCount < table.rowCount
      ? `a random ${grouped(rowCount)} of ${counted(table.rowCount, "row")}`
      : counted(rowCount, "row");
  return page(
    settings.title ?? (settings.target === null ? "Model report" : `A model of ${settings.target}`),
    `${kindsOf(model).join(" › ")}, scored on ${rows}${settings.heldOut ? " that it had not seen" : ""}`,
    summary(subject, findings, importance, settings),
    scoreSection(findings, settings.heldOut),
    findings.sections,
    columnsSection(subject, importance, findings.verdict),
    effectsSection(subject, importance),
    dataSection(subject, importance, findings.spread),
    own.map(({ heading, text, plots }) =>
      section(heading, text !== "" && paragraph(text), figures(plots.map((svg) => image(svg, heading)))),
    ),
  );
}

function readSubject(
  model: Estimator,
  table: Table,
  target: Target,
  settings: Resolved<ModelReportOptions>,
): Subject {
  for (const { name, values } of columnsOf(table)) checkFinite(name, values);
  const classes = model.task === "classification" ? (model as Classifier).classes : [];
  const names = nameClasses("modelReport", classes, settings.classNames);
  const truth =
    classes.length > 0 ? readLabels(model, target, table.rowCount) : readNumbers(target, table.rowCount);
  const most = Math.min(MAX_ROWS, Math.ceil(MAX_CELLS / Math.max(table.names.length, classes.length)));
  const rows = table.rowCount > most ? thinnedRows(table.rowCount, most) : null;
  const y = rows ? (takeRows(truth, rows) as typeof truth) : truth;
  return {
    model,
    X: rows ? table.take(rows) : table,
    y,
    target: settings.target === null ? "the target" : quoted(settings.target),
    classes,
    focus:
      settings.class === null
        ? rarerOfTwo(classes, y)
        : classes[chosenClass("modelReport", classes, settings.class)],
    nameOf: (label) => names[classes.indexOf(label)] ?? className(label),
  };
}

function readLabels(model: Estimator, y: Target, rowCount: number): Label[] {
  const { classes, indices } = readClasses(y, rowCount);
  const labels = Array.from(indices, (index) => classes[index]);
  checkKnownLabels(model, labels);
  return labels;
}

function rarerOfTwo(classes: readonly Label[], y: Subject["y"]): Label | null {
  if (classes.length !== 2) return null;
  const [first, second] = classes.map(
    (label) => Array.from<Label>(y).filter((each) => each === label).length,
  );
  return classes[first < second ? 0 : 1];
}

/** The model's kind, and those of the models inside it that its predictions come from. */
function kindsOf(model: unknown): string[] {
  if (!isEstimator(model)) return [];
  const { estimator } = stateOf(model) as TableState & { estimator?: unknown };
  return [model.kind, ...kindsOf(estimator)];
}
