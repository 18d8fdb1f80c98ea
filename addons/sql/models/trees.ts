// An ensemble as a sum of CASE expressions, one for each tree and output.
//
// A CASE lists the splits along one path from its root, and nests the subtrees that branch off. The path always
// takes the side that would nest deeper, so a tree of n leaves nests at most log₂ n deep, however tall it is.

import type { Field } from "../../../bindings/data/schema.js";
import {
  type Ensemble,
  EVERY_CLASS,
  forEachLeafValue,
  isBinaryLink,
  type LinkName,
  type Member,
} from "../../../bindings/engine/ensemble.js";
import { LEAF, type TreeNodes } from "../../../bindings/engine/nodes.js";
import type { ImportedState } from "../../../bindings/models/imported/state.js";
import type { TreeModelState } from "../../../bindings/predictor/trees.js";
import type { Sql } from "../dialects/dialect.js";
import { ifElse } from "../dialects/standard.js";
import { readFeatures } from "../input/read.js";
import type { Frame } from "../input/values.js";
import type { Query } from "../query.js";
import { boundedExp, pairOf, type Scores, sigmoid, softmax } from "./scores.js";
import { Splits } from "./splits.js";

/** The largest number whose exponential is finite. */
const MAX_LOG = Math.log(Number.MAX_VALUE);

/** What each link but the softmax makes of one raw output. */
const LINKS: Record<Exclude<LinkName, "Softmax">, (query: Query, raw: Sql) => Sql> = {
  Identity: (_, raw) => raw,
  Exp: (query, raw) =>
    query.checked(
      boundedExp(query, raw),
      `${raw} > ${MAX_LOG}`,
      "The count that this model predicts overflows.",
    ),
  Logistic: sigmoid,
  Softplus: (query, raw) =>
    `${query.dialect.greatest([raw, query.number(0)])} + ln(1 + ${boundedExp(query, `-abs(${raw})`)})`,
  SignedSquare: (_, raw) => `${raw} * abs(${raw})`,
  Share: (_, raw) => raw,
  Sigmoid: sigmoid,
  Step: (query, raw) => ifElse(`${raw} > 0`, query.number(1), query.number(0)),
};

export function writeTrees(
  query: Query,
  { schema, classes, ensemble, codeColumns }: TreeModelState & Partial<ImportedState>,
  frame: Frame,
): Scores {
  const { members, baseline, divisor, link } = ensemble;
  query.checkColumns(baseline.length);
  query.addComparisons(countComparisons(ensemble, schema.fields));
  const features = readFeatures(query, frame, schema, codeColumns);
  const write = (member: Member, output: number): Sql => {
    const splits = new Splits(member.nodes, schema.fields);
    return writeTree(query, member.nodes, subtreeValues(member, output), (node, isRight) =>
      splits.condition(query, features, node, isRight),
    );
  };
  const raw = Array.from(baseline, (start, output) => {
    const trees = members.filter((member) => addsTo(member, output)).map((member) => write(member, output));
    return query.define(`${query.number(start)} + ${query.sum(trees)} / ${query.number(divisor)}`);
  });
  const values =
    link === "Softmax" ? softmax(query, raw) : raw.map((each) => query.define(LINKS[link](query, each)));
  return { classes, values: isBinaryLink(link) ? pairOf(query, values[0]) : values };
}

function addsTo(member: Member, output: number): boolean {
  return member.output === output || member.output === EVERY_CLASS;
}

function countComparisons({ members, baseline }: Ensemble, fields: readonly Field[]): number {
  let count = 0;
  for (const member of members) {
    const splits = new Splits(member.nodes, fields);
    for (const output of baseline.keys()) {
      if (!addsTo(member, output)) continue;
      subtreeValues(member, output).forEach((value, node) => {
        if (Number.isNaN(value)) count += splits.comparisonsAt(node);
      });
    }
  }
  return count;
}

/** By node, what all the leaves below it add to `output`, or `NaN` where they differ and so need its split. */
function subtreeValues(member: Member, output: number): Float64Array {
  const { left } = member.nodes;
  const values = new Float64Array(left.length);
  forEachLeafValue(member, (leaf, target, value) => {
    if (target === output) values[leaf] = value;
  });
  for (let node = left.length - 1; node >= 0; node--) {
    const child = left[node];
    if (child !== LEAF) values[node] = values[child] === values[child + 1] ? values[child] : Number.NaN;
  }
  return values;
}

function writeTree(
  query: Query,
  nodes: TreeNodes,
  values: Float64Array,
  conditionOf: (node: number, isRight: boolean) => Sql,
): Sql {
  const { left } = nodes;
  // How deep each node's CASE nests: its Strahler number.
  const nesting = new Uint8Array(left.length);
  for (let node = left.length - 1; node >= 0; node--) {
    if (!Number.isNaN(values[node])) continue;
    const [first, second] = [nesting[left[node]], nesting[left[node] + 1]];
    nesting[node] = first === second ? first + 1 : Math.max(first, second);
  }
  const write = (root: number): Sql => {
    let node = root;
    let branches = "";
    while (Number.isNaN(values[node])) {
      const side = Number(nesting[left[node] + 1] < nesting[left[node]]);
      branches += ` WHEN ${conditionOf(node, side === 1)} THEN ${write(left[node] + side)}`;
      node = left[node] + 1 - side;
    }
    const leaf = query.number(values[node]);
    return branches ? `CASE${branches} ELSE ${leaf} END` : leaf;
  };
  return write(0);
}
