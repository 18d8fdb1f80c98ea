import { CoppiceError } from "../../base/errors.js";
import { isPlainObject } from "../../base/rules.js";
import { show } from "../../base/text.js";
import { averageOf, requireFull } from "../../engine/ensemble.js";
import { checkTreeSizes } from "../../engine/saved.js";
import type { ForestState } from "../../predictor/forests.js";
import { stateOf, withState } from "../base/model.js";
import { Forest } from "./forest.js";

/** The options in which the parts of one forest may differ. What `categorical` did shows in their schemas. */
const PER_PART = ["firstTree", "nEstimators", "oobScore", "categorical"];

/**
 * Joins forests that were fitted on the same data with the same options, each on its own range of trees, into the
 * forest that one fit would have given. The parts may come in any order. The result has no `oobScore`.
 *
 * @example mergeForests([0, 50].map((firstTree) => new RandomForestClassifier({ firstTree, nEstimators: 50 }).fit(X, y)));
 */
export function mergeForests<F extends Forest>(parts: readonly F[]): F {
  if (
    !Array.isArray(parts) ||
    parts.length === 0 ||
    !Array.from(parts).every((part) => part instanceof Forest)
  ) {
    throw refuse(`it takes an array of one or more fitted forests, but got ${show(parts)}.`);
  }
  const ordered: F[] = [...parts].sort((a, b) => a.options.firstTree - b.options.firstTree);
  const [first] = ordered;
  let next = first.options.firstTree;
  for (const part of ordered) {
    checkAlike(first, part);
    const { firstTree, nEstimators } = part.options;
    if (firstTree < next)
      throw refuse(`parts overlap: tree ${firstTree} is in two. Give each its own firstTree.`);
    if (firstTree > next) throw refuse(`no part has trees ${next} to ${firstTree - 1}.`);
    next += nEstimators;
  }
  const trees = ordered.flatMap((part) =>
    requireFull(stateOf<ForestState>(part).ensemble, "mergeForests").members.map(({ nodes }) => nodes),
  );
  checkTreeSizes(trees);
  const state = stateOf<ForestState>(first);
  const ensemble = averageOf(trees, state.schema.fields.length, state.classes.length);
  return withState(first.clone({ nEstimators: trees.length, oobScore: false }), {
    ...state,
    ensemble,
    oobScore: null,
  });
}

function checkAlike(first: Forest, part: Forest): void {
  if (part.kind !== first.kind) throw refuse(`one part is a ${first.kind} and another a ${part.kind}.`);
  const own = new Map(Object.entries(part.options));
  for (const [name, value] of Object.entries(first.options)) {
    if (PER_PART.includes(name) || text(value) === text(own.get(name))) continue;
    throw refuse(`the parts differ in ${name}: ${text(value)} and ${text(own.get(name))}.`);
  }
  const data = ({ fingerprint, schema, classes }: ForestState): string =>
    text([fingerprint, schema.save(), classes]);
  if (data(stateOf(first)) !== data(stateOf(part))) throw refuse("the parts were fitted on different data.");
}

/** JSON that does not depend on the order in which an object's keys were written. */
function text(value: unknown): string {
  return JSON.stringify(value, (_, item) => {
    if (typeof item === "bigint") return `${item}n`;
    if (!isPlainObject(item)) return item;
    return Object.fromEntries(Object.entries(item).sort(([a], [b]) => (a < b ? -1 : 1)));
  });
}

function refuse(reason: string): CoppiceError {
  return new CoppiceError("INVALID_INPUT", `mergeForests: ${reason}`);
}
