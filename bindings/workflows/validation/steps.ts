// The steps that workflows are made of: fit a part, and transform.

import { CoppiceError } from "../../base/errors.js";
import type { Run } from "../../base/progress.js";
import { counted } from "../../base/text.js";
import { checkFinite } from "../../data/features.js";
import { columnsOf, Table } from "../../data/table.js";
import type { EncodedProblem } from "../../engine/encoded-problem.js";
import { isBuiltIn } from "../../models/base/component.js";
import { callOnWorker } from "../../models/base/fit-jobs.js";
import { FIT, Learner, OWN_FIT_RULES } from "../../models/base/learner.js";
import type { Work } from "../../runtime/job.js";
import { type OwnModel, selfScoringOf } from "./parts.js";

/** Fits `model` itself, and returns it. Only a model that stops early is shown the problem's validation rows. */
export function* fitOn<M extends object>(model: M, problem: EncodedProblem, run: Run): Work<M> {
  const own =
    problem.validation && !selfScoringOf(model)?.holdOut ? problem.with({ validation: null }) : problem;
  if (model instanceof Learner && (model.fit === Learner.prototype.fit || isBuiltIn(model))) {
    return yield* model[FIT](own, run.part);
  }
  const accepted = model instanceof Learner ? model[OWN_FIT_RULES] : {};
  const options = {
    sampleWeight: own.weights?.slice() ?? null,
    ...("groups" in accepted && { groups: own.groups, time: own.time }),
    ...("validation" in accepted && { validation: own.validation }),
  };
  // The user's code gets a copy of `y`, which other fits share.
  const result = (model as OwnModel).fit(own.X, Array.from(own.y), options);
  if (!(result instanceof Promise)) return model;
  throw new CoppiceError("INVALID_OPTION", "The fit method of your own model must not be async.");
}

/** `X` as a fitted step transforms it. */
export function* transformed(step: object, X: Table): Work<Table> {
  const table = Table.from(yield* callOnWorker<Table>(step, "transform", X));
  if (table.rowCount !== X.rowCount) {
    throw new CoppiceError(
      "SHAPE_MISMATCH",
      `A step's transform gave ${counted(table.rowCount, "row")} for ${X.rowCount}. It must give one for each.`,
    );
  }
  if (!isBuiltIn(step)) for (const { name, values } of columnsOf(table)) checkFinite(name, values);
  return table;
}

export function inFold<Result>(index: number, count: number, steps: Work<Result>): Work<Result> {
  return inPart(`fold ${index + 1} of ${count}`, steps);
}

/** Runs `steps`, and says in any error that it comes from `part`, whose rows are numbered apart. */
export function* inPart<Result>(part: string, steps: Work<Result>): Work<Result> {
  try {
    return yield* steps;
  } catch (cause) {
    if (!(cause instanceof CoppiceError) || cause.code === "ABORTED") throw cause;
    const numbering = /\brow \d/i.test(cause.message) ? ", counting only its own rows" : "";
    throw new CoppiceError(cause.code, `In ${part}${numbering}: ${cause.message}`, { cause });
  }
}
