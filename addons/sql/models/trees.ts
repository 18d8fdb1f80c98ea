// An ensemble as a sum of CASE expressions, one for each tree and output.
//
// A CASE lists the tests along one path from its root, and nests the subtrees that branch off. The path always
// takes the side that would nest deeper, so a tree of n leaves nests at most log₂ n deep, however tall it is.

import { type Ensemble, EVERY_CLASS, type LinkName, type Member } from "../../../bindings/engine/ensemble.js";
import { isInSet, LEAF, spanStarts, type TreeNodes } from "../../../bindings/engine/nodes.js";
import { Link, Route } from "../../../bindings/generated/kernels.js";
import type { ImportedState } from "../../../bindings/models/imported/state.js";
import type { TreeModelState } from "../../../bindings/predictor/trees.js";
import type { Sql } from "../dialects/dialect.js";
import { cases } from "../dialects/standard.js";
import { readFeatures } from "../input/read.js";
import type { Frame } from "../input/values.js";
import type { Query } from "../query.js";
import { boundedExp, pairOf, type Scores, sigmoid, softmax } from "./scores.js";

interface Feature {
  readonly sql: Sql;
  /** For text: its categories, and one more for any other text. */
  readonly codeCount: number;
}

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
  Step: (query, raw) => cases(null, [[`${raw} > 0`, query.number(1)]], query.number(0)),
};

export function writeTrees(
  query: Query,
  { schema, classes, ensemble, codeColumns }: TreeModelState & Partial<ImportedState>,
  frame: Frame,
): Scores {
  const { members, baseline, divisor, link } = ensemble;
  query.checkColumns(baseline.length);
  query.addTests(countTests(query, ensemble));
  const columns = readFeatures(query, frame, schema, codeColumns).map((sql, j) => ({
    sql,
    codeCount: schema.fields[j].categories.length + 1,
  }));
  const raw = Array.from(baseline, (start, output) => {
    const trees = members
      .filter((member) => addsTo(member, output))
      .map((member) => writeTree(query, member.nodes, subtreeValues(member, output), columns));
    return query.define(`${query.number(start)} + ${query.sum(trees)} / ${query.number(divisor)}`);
  });
  const values =
    link === "Softmax" ? softmax(query, raw) : raw.map((each) => query.define(LINKS[link](query, each)));
  return { classes, values: Link[link] >= Link.Share ? pairOf(query, values[0]) : values };
}

function addsTo(member: Member, output: number): boolean {
  return member.output === output || member.output === EVERY_CLASS;
}

function countTests(query: Query, { members, baseline }: Ensemble): number {
  // Spares a model that is far too large a pass over its nodes for each class.
  query.checkTests(members.reduce((splits, { nodes }) => splits + (nodes.left.length >> 1), 0));
  let count = 0;
  for (const member of members) {
    for (const output of baseline.keys()) {
      if (addsTo(member, output)) count += subtreeValues(member, output).filter(Number.isNaN).length;
    }
  }
  return count;
}

/** By node, what all the leaves below it add to `output`, or `NaN` where they differ and so need its test. */
function subtreeValues({ nodes, output: own, scale }: Member, output: number): Float64Array {
  const { left, span, value, weight, leafClasses, leafWeights } = nodes;
  const values = new Float64Array(left.length);
  for (let node = left.length - 1, entry = leafClasses.length; node >= 0; node--) {
    const child = left[node];
    if (child !== LEAF) values[node] = values[child] === values[child + 1] ? values[child] : Number.NaN;
    else if (own !== EVERY_CLASS) values[node] = scale * value[node];
    else {
      for (const start = entry - span[node]; entry > start; ) {
        if (leafClasses[--entry] === output) values[node] = scale * (leafWeights[entry] / weight[node]);
      }
    }
  }
  return values;
}

function writeTree(query: Query, nodes: TreeNodes, values: Float64Array, columns: readonly Feature[]): Sql {
  const { left } = nodes;
  const starts = spanStarts(nodes);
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
      const test = writeTest(query, nodes, node, starts[node], columns[nodes.feature[node]], side === 1);
      branches += ` WHEN ${test} THEN ${write(left[node] + side)}`;
      node = left[node] + 1 - side;
    }
    const leaf = query.number(values[node]);
    return branches ? `CASE${branches} ELSE ${leaf} END` : leaf;
  };
  return write(0);
}

/** True for the rows that take one side of a split, and false or NULL for the others. */
function writeTest(
  query: Query,
  nodes: TreeNodes,
  node: number,
  start: number,
  column: Feature,
  isRight: boolean,
): Sql {
  const present =
    nodes.span[node] > 0
      ? amongCodes(
          column.sql,
          Array.from({ length: column.codeCount }, (_, code) => isInSet(nodes, start, code) === isRight),
        )
      : beyond(query, column.sql, nodes.threshold[node], isRight);
  const takesMissing = Boolean(nodes.missing[node] & Route.Left) !== isRight;
  return takesMissing ? `${column.sql} IS NULL OR ${present}` : present;
}

function beyond(query: Query, value: Sql, threshold: number, isRight: boolean): Sql {
  if (Number.isFinite(threshold)) return `${value} ${isRight ? ">" : "<="} ${query.number(threshold)}`;
  return threshold < 0 === isRight ? `${value} IS NOT NULL` : "FALSE";
}

/** Lists the codes that are taken, or the others if those are fewer. */
function amongCodes(code: Sql, isTaken: readonly boolean[]): Sql {
  const [taken, others] = [true, false].map((side) => isTaken.flatMap((each, i) => (each === side ? i : [])));
  if (taken.length === 0) return "FALSE";
  if (others.length === 0) return `${code} IS NOT NULL`;
  if (taken.length === 1) return `${code} = ${taken[0]}`;
  if (others.length === 1) return `${code} <> ${others[0]}`;
  return taken.length <= others.length
    ? `${code} IN (${taken.join(", ")})`
    : `${code} NOT IN (${others.join(", ")})`;
}
