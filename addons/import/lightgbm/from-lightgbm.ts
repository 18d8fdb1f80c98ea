import { resolveOptions } from "../../../bindings/base/options.js";
import { wholeNumber } from "../../../bindings/base/rules.js";
import { counted, show } from "../../../bindings/base/text.js";
import { LIMITS } from "../../../bindings/data/limits.js";
import { assemble } from "../assemble.js";
import { type Booster, type BoosterColumn, roundsToKeep } from "../booster.js";
import { LIGHTGBM, textOf } from "../format.js";
import { type Importer, type ImportOptions, type ModelFile, RULES } from "../options.js";
import { readObjective } from "./objectives.js";
import { assignLists, readColumnInfo, readLists } from "./pandas.js";
import { type Sections, splitSections } from "./text.js";
import { Decision, type LightgbmTree, NEAR_ZERO, readTree } from "./trees.js";

/**
 * Opens the text that LightGBM's `save_model` or `model_to_string` writes.
 *
 * @example const model = fromLightgbm(await readFile("churn.txt"), { classes: ["stays", "leaves"] });
 */
export const fromLightgbm = ((file: unknown, options?: unknown) => {
  const resolved = resolveOptions<ImportOptions>("fromLightgbm", RULES, options);
  return assemble(readBooster(splitSections(textOf(LIGHTGBM.open(file))), resolved), resolved);
}) as Importer<ModelFile>;

function readBooster(sections: Sections, { iterations }: Required<ImportOptions>): Booster {
  const { header, treeCount } = sections;
  const outputCount = header.number("num_tree_per_iteration", wholeNumber(1, LIMITS.classes));
  const listed = header.has("tree_sizes") ? header.words("tree_sizes").length : treeCount;
  if (treeCount !== listed || treeCount % outputCount !== 0)
    throw LIGHTGBM.damaged(`it has ${counted(treeCount, "tree")}, which is not what its header says`);
  const rounds = roundsToKeep(LIGHTGBM, iterations, treeCount / outputCount);
  const objective = readObjective(header.has("objective") ? header.words("objective") : []);
  const trees = Array.from({ length: rounds * outputCount }, (_, i) =>
    readTree(sections.tree(i), i % outputCount),
  );
  const columnCount = header.number("max_feature_idx", wholeNumber(0)) + 1;
  const names = header.words("feature_names", columnCount);
  return {
    ...objective,
    format: LIGHTGBM,
    columnCount,
    names: names.every((name, j) => name === `Column_${j}`) ? undefined : names,
    columns: (chosen, given) => readColumns(sections, trees, chosen, given),
    trees,
    baseline: new Array<number>(outputCount).fill(0),
    divisor: header.has("average_output") ? rounds : 1,
  };
}

function readColumns(
  { header, tail }: Sections,
  trees: readonly LightgbmTree[],
  names: readonly string[],
  given: ReadonlyMap<number, readonly string[]>,
): BoosterColumn[] {
  const declared = new Set(/^\[categorical_feature: ([\d,]*)\]/m.exec(tail)?.[1].split(",", names.length));
  const infos = header
    .words("feature_infos", names.length)
    .map((info, j) => readColumnInfo(info, declared.has(String(j))));
  const lists = readLists(
    tail,
    infos.some(({ isCategorical }) => isCategorical),
  );
  const texts = assignLists(lists, infos, names, given);
  // By column, the union of its splits' `decision_type`. A split on categories ignores `zeroIsMissing`.
  const bits = new Uint8Array(names.length);
  for (const { columns, decisions } of trees) {
    decisions.forEach((decision, id) => {
      bits[columns[id]] |= decision & Decision.categorical ? decision & ~Decision.zeroIsMissing : decision;
    });
  }
  return names.map((name, j) => {
    const zeroIsMissing = (bits[j] & Decision.zeroIsMissing) !== 0;
    if (zeroIsMissing && bits[j] & (Decision.nanIsMissing | Decision.categorical))
      throw LIGHTGBM.unsupported(`only some of its trees have zero_as_missing for the column ${show(name)}`);
    return {
      isCategorical: infos[j].isCategorical,
      ...texts.get(j),
      optional: (bits[j] & (Decision.zeroIsMissing | Decision.nanIsMissing)) !== 0,
      missingRange: zeroIsMissing ? [-NEAR_ZERO, NEAR_ZERO] : undefined,
    };
  });
}
