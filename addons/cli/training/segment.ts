// `coppice segment`

import { grouped, show, showList } from "../../../bindings/base/text.js";
import {
  type Bin,
  type Estimator,
  type Label,
  SegmentedClassifier,
  SegmentedRegressor,
  saveModel,
  TreeBinner,
  TreeDiscretizer,
} from "../../../bindings/index.js";
import { plotBins } from "../../plot/index.js";
import type { ModelName, TrainingFlags } from "../flags.js";
import { decimals, figure, percent, table } from "../output/text.js";
import type { Terminal } from "../terminal.js";
import { misuse } from "../wording.js";
import { fitCopy, makeModel } from "./models.js";
import { checkSavedFiles, printResult, saveFiles } from "./results.js";
import { describeStudy, prepareStudy, type Study } from "./study.js";

interface SegmentFlags extends TrainingFlags {
  readonly by?: string;
  readonly bins?: number | "auto";
  readonly cuts?: readonly unknown[];
  readonly specialValues?: readonly unknown[];
  readonly monotonic?: string;
  readonly minBinShare?: number;
  readonly positive?: string;
  readonly model?: ModelName;
  readonly plot?: string;
}

type Segmented = SegmentedClassifier<Label, Estimator> | SegmentedRegressor<Estimator>;

export async function segment(file: string, flags: SegmentFlags, terminal: Terminal): Promise<void> {
  const { by, model: modelName } = flags;
  const needsBy = (["model", "plot", "cuts"] as const).find((flag) => flags[flag] !== undefined);
  if (needsBy && by === undefined) throw misuse(`--${needsBy} is for one column. Name it with --by.`);
  const usesOnlyBy = by !== undefined && modelName === undefined;
  const outputs = await checkSavedFiles(terminal, [flags.out, flags.plot], file, flags);
  const study = await prepareStudy(
    file,
    usesOnlyBy ? { ...flags, columns: [] } : flags,
    terminal,
    modelName !== undefined,
  );
  const model = await fitCopy(templateOf(study, flags), study, "Finding the segments", flags, terminal);
  const segmented = model instanceof TreeBinner || model instanceof TreeDiscretizer ? undefined : model;
  const binners =
    model instanceof TreeDiscretizer
      ? Object.values(model.binners).sort((a, b) => (b.informationValue ?? 0) - (a.informationValue ?? 0))
      : [segmented?.binner ?? (model as TreeBinner)];
  await saveFiles(
    outputs,
    [flags.out, () => saveModel(model)],
    [flags.plot, () => plotBins(binners[0], study.task === "regression" ? { yLabel: study.target } : {})],
  );
  const described = binners.map((binner) => ({
    by: binner.featureName,
    positive: binner.posLabel,
    cuts: Array.from(binner.cuts),
    informationValue: binner.informationValue,
    bins: segmented?.segments.map(({ estimator, ...rest }) => rest) ?? binner.bins,
  }));
  await printResult(
    terminal,
    flags,
    { ...describeStudy(study), segments: described, heldOut: segmented?.heldOut, model: flags.out ?? null },
    [...binners.map((binner) => formatBins(binner, study)), segmented && formatModels(segmented, study)],
  );
}

function templateOf({ task, classes }: Study, flags: SegmentFlags): TreeBinner | TreeDiscretizer | Segmented {
  const { by, model, seed } = flags;
  const options: object = {
    nBins: flags.bins,
    cuts: flags.cuts,
    specialValues: flags.specialValues,
    // A flag's parser cannot give null: commander turns that into "".
    monotonic: flags.monotonic === "null" ? null : flags.monotonic,
    minBinShare: flags.minBinShare,
    posLabel: flags.positive === undefined ? undefined : classNamed(flags.positive, classes),
    randomState: seed,
    ...flags.set,
  };
  if (by === undefined) return new TreeDiscretizer({ task, output: "label", ...options });
  if (model === undefined) return new TreeBinner({ task, ...options });
  const own = { by, estimator: makeModel(model, task, seed), ...options };
  return task === "regression" ? new SegmentedRegressor(own) : new SegmentedClassifier(own);
}

function classNamed(text: string, classes: readonly Label[]): Label {
  const found = classes.find((label) => String(label) === text);
  if (found !== undefined) return found;
  const known = classes.length > 0 ? `The classes are ${showList(classes)}` : "The target holds amounts";
  throw misuse(`There is no class ${show(text)}. ${known}. Check --positive.`);
}

function formatBins(
  { featureName, posLabel, informationValue, bins }: TreeBinner,
  { target }: Study,
): string {
  const mean = posLabel === null ? figure : percent;
  const hasEvidence = informationValue !== null;
  const row = (bin: Bin): string[] => [
    bin.label,
    grouped(bin.count),
    mean(bin.mean),
    bin.meanLower === null ? mean(null) : `${mean(bin.meanLower)} to ${mean(bin.meanUpper)}`,
    ...(hasEvidence ? [decimals(bin.woe)] : []),
  ];
  const header = [
    "Segment",
    "Rows",
    posLabel === null ? "Mean" : `Share of ${show(posLabel)}`,
    "95% interval",
  ];
  return (
    `${show(target)} by ${show(featureName)}${hasEvidence ? `, information value ${decimals(informationValue)}` : ""}:\n\n` +
    table(hasEvidence ? [...header, "Weight of evidence"] : header, bins.map(row))
  );
}

function formatModels({ segments, heldOut, options }: Segmented, { classes }: Study): string {
  const metric =
    options.scoring ?? (classes.length === 0 ? "R²" : classes.length === 2 ? "ROC AUC" : "accuracy");
  const rows = [...segments, { label: "All rows", ...heldOut }].map(({ label, score, pooledScore }) => [
    label,
    decimals(score),
    decimals(pooledScore),
  ]);
  const name = typeof metric === "string" ? metric : "score";
  return `Cross-validated ${name}:\n\n${table(["Segment", "Its own model", "One model for all"], rows)}`;
}
