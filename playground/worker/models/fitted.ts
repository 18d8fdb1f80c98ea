import type { Component } from "../../../bindings/index.js";
import type { FitRequest } from "../../shared/requests.js";
import type { Study } from "../data/study.js";
import type { Run } from "../run.js";
import { fitBoost, fitForest } from "./ensembles.js";
import { fitReduce } from "./reduce.js";
import { fitSegment } from "./segment.js";
import { fitTree } from "./tree.js";

const FITS = { tree: fitTree, forest: fitForest, boost: fitBoost, reduce: fitReduce, segment: fitSegment };

/** The model that a view shows. A worker that no longer has it fits it again, and gets the same one. */
export function fitted(request: FitRequest, run: Run): Promise<{ model: Component; study: Study }> {
  return FITS[request.view](request as never, run);
}
