// `coppice select`

import { counted, show } from "../../../bindings/base/text.js";
import { type Coefficient, FeatureSelector, saveModel } from "../../../bindings/index.js";
import { plotSelectionCurve } from "../../plot/index.js";
import type { ModelName, TrainingFlags } from "../flags.js";
import { decimals, figure, table } from "../output/text.js";
import type { Terminal } from "../terminal.js";
import { describeTrial, formatTrial, runTrial } from "./hold-out.js";
import { fitCopy, makeModel } from "./models.js";
import { checkSavedFiles, printResult, reportOn, saveFiles } from "./results.js";
import { describeStudy, prepareStudy, type Rows } from "./study.js";

interface SelectFlags extends TrainingFlags {
  readonly count?: number | "best";
  readonly search?: string;
  readonly tolerance?: number;
  readonly scoring?: string;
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
  const given = {
    task,
    estimator,
    nFeatures: flags.count,
    search,
    tolerance,
    scoring,
    keep,
    randomState: seed,
  };
  const options = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined));
  const template = new FeatureSelector({ ...options, ...flags.set });
  const learn = (rows: Rows, label: string): Promise<FeatureSelector> =>
    fitCopy(template, rows, label, flags, terminal);
  const trial = await runTrial(study, flags, learn);
  const selector = await learn(study, `Fitting on all ${counted(study.X.rowCount, "row")}`);
  const curveSection = (): Parameters<typeof reportOn>[3] => [
    { heading: "How the columns were chosen", plots: [plotSelectionCurve(trial.model)] },
  ];
  await saveFiles(
    outputs,
    [out, () => saveModel(selector)],
    [report, () => reportOn(trial, study, terminal, curveSection())],
  );
  const { selected, ranking, curve, scoringName, baselineScore } = selector;
  const coefficients = "coefficients" in selector.estimator ? selector.coefficients : undefined;
  const result = {
    selected,
    scoring: scoringName,
    curve,
    allColumnsScore: baselineScore,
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
      coefficients && study.classes.length <= 2 && formatCoefficients(coefficients),
      `The same search on four fifths of the rows kept ${trial.model.selected.length}. ${formatTrial(trial)}`,
    ],
  );
}

function formatCurve({ curve, selected, scoringName, baselineScore }: FeatureSelector): string {
  const kept = curve.filter(({ nFeatures }) => nFeatures <= selected.length).length;
  const rows = curve
    .slice(0, kept + STEPS_BEYOND)
    .map(({ nFeatures, feature, validationScore, standardError }, step) => [
      String(nFeatures),
      feature,
      step < kept ? "yes" : "no",
      decimals(validationScore),
      decimals(standardError),
    ]);
  return (
    `${table(["", "Column added", "Kept", `Cross-validated ${scoringName}`, "Standard error"], rows, "rll")}\n\n` +
    `A forest on all the columns scores ${decimals(baselineScore)}.`
  );
}

function formatCoefficients(coefficients: readonly Coefficient[]): string {
  const rows = coefficients.map(({ name, coef, lower, upper, perStandardDeviation }) => [
    name,
    figure(coef),
    lower === null ? figure(null) : `${figure(lower)} to ${figure(upper)}`,
    figure(perStandardDeviation),
  ]);
  return table(["Term", "Coefficient", "95% interval", "Per standard deviation"], rows);
}
