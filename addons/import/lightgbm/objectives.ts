// What each of LightGBM's objectives does to a raw score.

import { show } from "../../../bindings/base/text.js";
import { aScoreUnit } from "../../../bindings/models/imported/state.js";
import type { Booster, Links } from "../booster.js";
import { LIGHTGBM } from "../format.js";

const PLAIN: Links = { regression: "Identity" };
const LOGARITHMIC: Links = { regression: "Exp" };
const PROBABILITY: Links = { regression: "Logistic", classification: "Sigmoid" };
const INTENSITY: Links = { regression: "Softplus" };

const LINKS: Readonly<Record<string, Links>> = {
  regression: PLAIN,
  regression_l1: PLAIN,
  huber: PLAIN,
  fair: PLAIN,
  quantile: PLAIN,
  mape: PLAIN,
  lambdarank: PLAIN,
  rank_xendcg: PLAIN,
  custom: PLAIN,
  poisson: LOGARITHMIC,
  gamma: LOGARITHMIC,
  tweedie: LOGARITHMIC,
  cross_entropy: PROBABILITY,
  xentropy: PROBABILITY,
  cross_entropy_lambda: INTENSITY,
  xentlambda: INTENSITY,
  binary: { classification: "Sigmoid", regression: "Logistic" },
  multiclass: { classification: "Softmax" },
  multiclassova: { classification: "Logistic" },
};

/** The objectives that heed `reg_sqrt`, and so learned the target's square root. */
const TAKE_ROOT = ["regression", "regression_l1", "fair", "quantile", "mape"];

/** From the words of the header's line, such as `binary sigmoid:1`. A custom objective has no line. */
export function readObjective([objective = "custom", ...settings]: readonly string[]): Pick<
  Booster,
  "objective" | "links" | "slope"
> {
  if (!Object.hasOwn(LINKS, objective))
    throw LIGHTGBM.unsupported(`it has the objective ${show(objective)}, which Coppice does not know`);
  if (settings.includes("sqrt") && TAKE_ROOT.includes(objective))
    return { objective, links: { regression: "SignedSquare" } };
  const links = LINKS[objective];
  if (objective !== "binary" && objective !== "multiclassova") return { objective, links };
  const slope = Number(settings.find((setting) => setting.startsWith("sigmoid:"))?.slice("sigmoid:".length));
  if (!aScoreUnit.accepts(1 / slope)) throw LIGHTGBM.damaged(`its sigmoid is ${slope}`);
  return { objective, links, slope };
}
