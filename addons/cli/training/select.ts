// `coppice select`

import { counted, show } from "../../../bindings/base/text.js";
import {
  type Coefficient,
  type Estimator,
  FeatureSelector,
  type Label,
  type ScoringName,
  saveModel,
} from "../../../bindings/index.js";
import { plotSelectionCurve, type ReportSection } from "../../plot/index.js";
import type { ModelName, TrainingFlags } from "../flags.js";
import { decimals, figure, percent, table } from "../output/text.js";
import type { Terminal } from "../terminal.js";
import { describeTrial, formatTrial, runTrial } from "./hold-out.js";
import { fitCopy, makeModel } from "./models.js";
import { checkSavedFiles, printResult, reportOn, saveFiles } from "./results.js";
import { describeStudy, prepareStudy, type Rows } from "./study.js";

interface SelectFlags extends TrainingFlags {
  readonly count?: number | "best";
  readonly search?: "forward" | "ranking";
  readonly tolerance?: number;
  readonly scoring?: ScoringName;
  readonly model?: ModelName;
}

/** The curve is shown this far past the kept columns. */
const STEPS_BEYOND = 3;

export async function select(file: string, flags: SelectFlags, terminal: Terminal): Promise<void> {
  const { out, report, search, tolerance, scoring, keep, seed } = flags;
  const outputs = await checkSavedFiles(terminal, [out, report], file, flags);
  const study = await prepareStudy(file, flags, terminal);
  const { task } = study;
  const estimator = flags.model && makeModel(flags.model, task, seed);
  const options = {
    task,
    estimator,
    nFeatures: flags.count,
    search,
    tolerance,
    scoring,
    keep,
    randomState: seed,
  };
  const template = new FeatureSelector({ ...options, ...flags.set });
  const learn = (rows: Rows, label: string): Promise<FeatureSelector<Estimator>> =>
    fitCopy(template, rows, label, flags, terminal);
  const trial = await runTrial(study, flags, learn);
  const selector = await learn(study, `Fitting on all ${counted(study.X.rowCount, "row")}`);
  const curveSection = (): ReportSection[] => [
    { heading: "How the columns were chosen", plots: [plotSelectionCurve(trial.model)] },
  ];
  await saveFiles(
    outputs,
    [out, () => saveModel(selector)],
    [report, () => reportOn(trial, study, terminal, curveSection())],
  );
  const { selected, stability, ranking, curve, scoringName, baselineScore } = selector;
  const coefficients = "coefficients" in selector.estimator ? selector.coefficients : undefined;
  const result = {
    selected,
    scoring: scoringName,
    curve,
    allColumnsScore: baselineScore,
    stability,
    ranking,
    coefficients,
  };
  await printResult(
    terminal,
    flags,
    {
      ...describeStudy(study),
      ...result,
      ...describeTrial(trial),
      model: out ?? null,
      report: report ?? null,
    },
    [
      `Kept ${selected.length} of ${counted(study.X.names.length, "column")} to predict ${show(study.target)}.`,
      formatCurve(selector),
      coefficients && study.classes.length <= 2 && formatCoefficients(coefficients, study.classes[1]),
      `The same search on four fifths of the rows kept ${trial.model.selected.length}. ${formatTrial(trial)}`,
    ],
  );
}

function formatCurve({
  curve,
  stability,
  selected,
  scoringName,
  baselineScore,
}: FeatureSelector<Estimator>): string {
  const rows = stability.slice(0, selected.length + STEPS_BEYOND).map(({ feature, share, standIns }, i) => {
    // A long curve adds several columns at a step.
    const point = curve.find(({ nFeatures }) => nFeatures === i + 1);
    return [
      feature,
      i < selected.length ? "yes" : "no",
      point ? `${decimals(point.validationScore)} ± ${decimals(point.standardError)}` : "",
      percent(share, 0),
      standIns.map((each) => each.feature).join(", "),
    ];
  });
  return (
    `${table(["Column added", "Kept", scoringName, "Of the folds", "In other folds"], rows, "llrrl")}\n\n` +
    `These scores are cross-validated, with their standard errors. A forest on all the columns scores ${decimals(baselineScore)}.`
  );
}

function formatCoefficients(coefficients: readonly Coefficient[], positive: Label | undefined): string {
  const rows = coefficients.map(({ name, coef, lower, upper, perStandardDeviation }) => [
    name,
    figure(coef),
    lower === null ? figure(null) : `${figure(lower)} to ${figure(upper)}`,
    figure(perStandardDeviation),
  ]);
  const unit = positive === undefined ? "Coefficient" : `Log odds of ${show(positive)}`;
  return table(["Term", unit, "95% interval", "Per standard deviation"], rows);
}
