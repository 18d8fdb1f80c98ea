// An imported model has no options to rebuild its ensemble from, so it saves the whole of it.

import { sum } from "../../base/arrays.js";
import { aBoolean, arrayOf, instanceOf, numberFrom, numberWhere, oneOf } from "../../base/rules.js";
import type { Label } from "../../data/labels.js";
import { targetKindOf } from "../../data/target.js";
import type { Task } from "../../data/task.js";
import { type Ensemble, EVERY_CLASS, forEachLeafValue, isBinaryLink } from "../../engine/ensemble.js";
import { prepareLink } from "../../engine/link.js";
import { LEAF } from "../../engine/nodes.js";
import { MAX_VALUE, saveTrees } from "../../engine/saved.js";
import { finiteNumbers } from "../../persistence/snapshot.js";
import type { SavedModelState } from "../../predictor/saved-model.js";
import type { TreeModelState } from "../../predictor/trees.js";

/** How far rounding in a file's leaves may take probabilities out of their range. */
const SHARE_TOLERANCE = 1e-4;

const LINKS = {
  classification: oneOf("Identity", "Softmax", "Logistic", "Share", "Sigmoid", "Step"),
  regression: oneOf("Identity", "Exp", "Logistic", "Softplus", "SignedSquare"),
};

const aPositiveNumber = numberWhere("a positive number", (value) => value > 0);
export const aScoreUnit = numberFrom(1e-30, 1e30);

export interface ImportedState<L extends Label = Label> extends TreeModelState<L> {
  /** The positions of the text columns whose categories are known only by whole-number codes. */
  readonly codeColumns: readonly number[];
}

export function saveImported({ schema, classes, ensemble, codeColumns }: ImportedState): object {
  const { members, baseline, divisor, link, hasCovers, scoreUnit } = ensemble;
  return {
    schema: schema.save(),
    classes,
    codeColumns,
    trees: saveTrees(members.map(({ nodes }) => nodes)),
    hasClassLeaves: members[0].output === EVERY_CLASS,
    outputs: Int32Array.from(members, ({ output }) => output),
    baseline,
    divisor,
    link,
    ...(hasCovers && { hasCovers }),
    ...(scoreUnit && { scoreUnit }),
  };
}

export function loadImported<L extends Label>(saved: SavedModelState, task: Task): ImportedState<L> {
  const hasClassLeaves = saved.get("hasClassLeaves", aBoolean);
  const { schema, classes, trees } = saved.trees<L>(task, hasClassLeaves);
  const baseline = saved.get("baseline", finiteNumbers());
  const outputs = saved.get("outputs", instanceOf(Int32Array, "a list of outputs"));
  const exists = (output: number): boolean =>
    hasClassLeaves
      ? output === EVERY_CLASS && targetKindOf(classes.length) === "multiclass"
      : output >= 0 && output < baseline.length;
  saved.require(outputs.length === trees.length && outputs.every(exists), "its trees' outputs are wrong");
  const ensemble: Ensemble = {
    featureCount: schema.fields.length,
    members: trees.map((nodes, i) => ({ nodes, output: outputs[i], scale: 1 })),
    baseline,
    divisor: saved.get("divisor", aPositiveNumber),
    link: prepareLink(saved.get("link", LINKS[task])),
    ...(saved.has("hasCovers") && { hasCovers: saved.get("hasCovers", aBoolean) }),
    ...(saved.has("scoreUnit") && { scoreUnit: saved.get("scoreUnit", aScoreUnit) }),
  };
  const fault = findOutputFault(ensemble, classes.length);
  saved.require(!fault, `${fault}`);
  const aTextColumn = numberWhere("the position of a text column", (j) => schema.fields[j]?.type === "text");
  return { schema, classes, ensemble, codeColumns: saved.get("codeColumns", arrayOf(aTextColumn)) };
}

/** Why `ensemble` could not predict finite numbers, or `classCount` probabilities. `undefined` if it can. */
export function findOutputFault(ensemble: Ensemble, classCount: number): string | undefined {
  const { link, baseline } = ensemble;
  const isBinary = isBinaryLink(link);
  if (baseline.length !== (isBinary ? 1 : Math.max(classCount, 1)) || (isBinary && classCount !== 2))
    return "its outputs do not match its classes";
  const { lowest, highest, magnitude, hasNegative } = boundOutputs(ensemble);
  if (!(magnitude < MAX_VALUE)) return "its leaves do not add up to a finite number";
  if (classCount === 0 || (link !== "Identity" && link !== "Share")) return undefined;
  const isHighEnough =
    link === "Share" ? lowest >= -SHARE_TOLERANCE : !hasNegative && lowest >= 1 - SHARE_TOLERANCE;
  const areShares = isHighEnough && highest <= 1 + SHARE_TOLERANCE;
  return areShares ? undefined : "its leaves do not add up to probabilities";
}

interface OutputBounds {
  /** The sum of a row's raw outputs lies between these two. */
  readonly lowest: number;
  readonly highest: number;
  /** No raw output is further from 0. */
  readonly magnitude: number;
  /** Whether any leaf or baseline is negative. */
  readonly hasNegative: boolean;
}

function boundOutputs({ members, baseline, divisor }: Ensemble): OutputBounds {
  let [lowest, highest, magnitude] = [0, 0, 0];
  let hasNegative = baseline.some((value) => value < 0);
  for (const member of members) {
    const { left } = member.nodes;
    const totals = new Float64Array(left.length);
    let [least, most, largest] = [Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY, 0];
    forEachLeafValue(member, (leaf, _output, value) => {
      totals[leaf] += value;
      largest = Math.max(largest, Math.abs(value));
      hasNegative ||= value < 0;
    });
    for (let node = 0; node < left.length; node++) {
      if (left[node] !== LEAF) continue;
      least = Math.min(least, totals[node]);
      most = Math.max(most, totals[node]);
    }
    lowest += least;
    highest += most;
    magnitude += largest;
  }
  return {
    lowest: sum(baseline) + lowest / divisor,
    highest: sum(baseline) + highest / divisor,
    magnitude: sum(baseline.map(Math.abs)) + magnitude / divisor,
    hasNegative,
  };
}
