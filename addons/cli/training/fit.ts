// `coppice fit`

import { basename, extname } from "node:path";
import { counted, grouped, show } from "../../../bindings/base/text.js";
import { columnsOf } from "../../../bindings/data/table.js";
import {
  ConformalRegressor,
  DateFeatures,
  type Estimator,
  Pipeline,
  Scorecard,
  saveModel,
  type Table,
} from "../../../bindings/index.js";
import { stateOf, withState } from "../../../bindings/models/base/model.js";
import { AUTO_PARTS, partName } from "../../../bindings/models/preprocessing/date-features.js";
import type { ModelName, TrainingFlags } from "../flags.js";
import { figure, table } from "../output/text.js";
import type { Terminal } from "../terminal.js";
import { misuse } from "../wording.js";
import { describeTrial, formatTrial, runTrial } from "./hold-out.js";
import { fitCopy, makeModel } from "./models.js";
import { checkSavedFiles, printResult, reportOn, saveFiles } from "./results.js";
import { describeStudy, prepareStudy, type Rows } from "./study.js";

interface FitFlags extends TrainingFlags {
  readonly model: ModelName;
  readonly intervals?: boolean;
  readonly dateParts: boolean;
  readonly refit: boolean;
}

export async function fit(file: string, flags: FitFlags, terminal: Terminal): Promise<void> {
  const stem = file === "-" ? "model" : basename(file).replace(/(\.(csv|tsv|txt|parquet|pq))?(\.gz)?$/i, "");
  const out = flags.out ?? `${stem}.coppice`;
  const beside = out.startsWith("/dev/") ? stem : out.slice(0, out.length - extname(out).length);
  const report = flags.report ?? `${beside}.report.html`;
  const outputs = await checkSavedFiles(terminal, [out, report], file, flags);
  const study = await prepareStudy(
    file,
    flags.intervals ? { task: "regression", ...flags } : flags,
    terminal,
  );
  if (flags.intervals && study.task !== "regression")
    throw misuse("--intervals is for amounts, not for classes.");
  const estimator = makeModel(flags.model, study.task, flags.seed, flags.set);
  const dates = flags.dateParts ? dateStep(study.X) : null;

  const fitPlain = async (rows: Rows, label: string): Promise<Estimator> => {
    if (!dates) return fitCopy(estimator, rows, label, flags, terminal);
    // This gives what fitting the pipeline would. But a pipeline's progress counts steps, and the model's counts rounds.
    const step = dates.clone().fit(rows.X);
    const fitted = await fitCopy(estimator, { ...rows, X: step.transform(rows.X) }, label, flags, terminal);
    const state = { schema: stateOf(step).schema, transformers: [step], estimator: fitted };
    return withState(new Pipeline({ dates, model: estimator }), state);
  };
  const fitSaved = (rows: Rows, label: string): Promise<Estimator> => {
    if (!flags.intervals) return fitPlain(rows, label);
    const whole = dates ? new Pipeline({ dates, model: estimator }) : estimator;
    return fitCopy(new ConformalRegressor({ estimator: whole }), rows, label, flags, terminal);
  };

  const trial = await runTrial(study, flags, flags.refit ? fitPlain : fitSaved);
  const model = flags.refit
    ? await fitSaved(study, `Fitting on all ${grouped(study.X.rowCount)} rows`)
    : trial.model;
  await saveFiles(outputs, [out, () => saveModel(model)], [report, () => reportOn(trial, study, terminal)]);
  const points = model instanceof Scorecard ? model.points : undefined;
  const rowCount = flags.refit ? study.X.rowCount : study.X.rowCount - trial.test.X.rowCount;
  await printResult(
    terminal,
    flags,
    {
      ...describeStudy(study),
      kind: estimator.kind,
      ...describeTrial(trial),
      points,
      model: out,
      report: report || null,
    },
    [
      `${estimator.kind} predicts ${show(study.target)} from ${counted(study.X.names.length, "column")}.`,
      points &&
        table(
          ["Column", "Bin", "Rows", "Points"],
          points.map((bin) => [bin.feature, bin.label, grouped(bin.count), figure(bin.points)]),
          "ll",
        ),
      formatTrial(trial),
      `Model:   ${out}, fitted on ${flags.refit ? "all " : ""}${counted(rowCount, "row")}${report ? `\nReport:  ${report}` : ""}`,
    ],
  );
}

/** Adds the parts of each date, unless the file has such columns already. The date stays, for trends. */
function dateStep(X: Table): DateFeatures | null {
  const hasParts = (name: string): boolean =>
    AUTO_PARTS.some((part) => X.names.includes(partName({ name }, part)));
  const columns = columnsOf(X).flatMap(({ name, type }) => (type === "date" && !hasParts(name) ? name : []));
  return columns.length > 0 ? new DateFeatures({ columns, keepOriginal: true }) : null;
}
