import { stateOf } from "../../../bindings/models/base/model.js";
import type { Scorecard } from "../../../bindings/workflows/scorecard/index.js";
import { choose } from "../dialects/standard.js";
import { readFeatures } from "../input/read.js";
import type { Frame } from "../input/values.js";
import type { Query } from "../query.js";
import { writeBin } from "./bins.js";
import { type Scores, softmax } from "./scores.js";

export function writeScorecard(query: Query, card: Scorecard, frame: Frame): Scores {
  const { schema, classes, binnings, points } = stateOf(card);
  const parts = readFeatures(query, frame, schema).map((value, j) =>
    choose(
      writeBin(query, binnings[j], value),
      Array.from(points[j], (each) => query.number(each)),
    ),
  );
  const total = query.sum(parts);
  const factor = binnings[0].positive === 1 ? card.factor : -card.factor;
  const logOdds = query.define(`(${total} - ${query.number(card.offset)}) / ${query.number(factor)}`);
  return { classes, values: softmax(query, [query.number(0), logOdds]), points: total };
}
