import { toOnnx } from "../../../addons/onnx/index.js";
import { modelReport, plotSelectionCurve } from "../../../addons/plot/index.js";
import { findLeaks, leakNotes } from "../../../addons/study/leaks.js";
import { type Estimator, FeatureSelector, saveModel } from "../../../bindings/index.js";
import type { FitRequest } from "../../shared/requests.js";
import type { Study } from "../data/study.js";
import type { Run } from "../run.js";
import { fitted } from "./fitted.js";

export type Format = "report" | "model" | "compact" | "onnx";

export interface SaveRequest extends FitRequest {
  readonly format: Format;
}

export async function save(request: SaveRequest, run: Run): Promise<Blob> {
  const { model, study } = await fitted(request, run);
  const { format } = request;
  run.step(format === "report" ? "Writing the report" : "Saving the model");
  if (format === "report") return new Blob([reportOn(model as Estimator, study)], { type: "text/html" });
  const bytes =
    format === "onnx" ? toOnnx(model as Estimator) : saveModel(model, { compact: format === "compact" });
  return new Blob([bytes as BlobPart]);
}

function reportOn(model: Estimator, { target, train, test }: Study): string {
  const { name } = target.column;
  const notes = [...target.notes, ...leakNotes(findLeaks(train.X, train.y, target.classes), name)];
  const sections =
    model instanceof FeatureSelector
      ? [{ heading: "How the columns were chosen", plots: [plotSelectionCurve(model)] }]
      : [];
  return modelReport(model, test.X, test.y, {
    heldOut: true,
    target: name,
    notes: notes.map(({ finding }) => finding),
    sections,
  });
}
