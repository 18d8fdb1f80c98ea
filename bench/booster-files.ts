// Files of XGBoost and LightGBM with one balanced tree, of any size. Split `i` tests column `i % columnCount`.

const listOf = <T>(length: number, item: (i: number) => T): T[] => Array.from({ length }, (_, i) => item(i));

export function xgboostFile(leafCount: number, columnCount: number): string {
  const size = 2 * leafCount - 1;
  const children = (side: number): number[] => listOf(size, (i) => (2 * i + 1 < size ? 2 * i + side : -1));
  const tree = {
    tree_param: {},
    left_children: children(1),
    right_children: children(2),
    split_indices: listOf(size, (i) => i % columnCount),
    split_conditions: listOf(size, (i) => i / size),
    default_left: listOf(size, (i) => i % 2),
  };
  return JSON.stringify({
    learner: {
      objective: { name: "reg:squarederror" },
      learner_model_param: { base_score: "0", num_class: "0", num_feature: String(columnCount) },
      gradient_booster: {
        name: "gbtree",
        model: { trees: [tree], tree_info: [0], iteration_indptr: [0, 1] },
      },
    },
    version: [3, 0, 0],
  });
}

export function lightgbmFile(leafCount: number, columnCount: number): string {
  const splitCount = leafCount - 1;
  const line = (key: string, length: number, item: (i: number) => unknown): string =>
    `${key}=${listOf(length, item).join(" ")}`;
  const child = (node: number): number => (node < splitCount ? node : splitCount - 1 - node);
  return [
    "tree\nversion=v4\nnum_tree_per_iteration=1\nobjective=regression",
    `max_feature_idx=${columnCount - 1}`,
    line("feature_names", columnCount, (j) => `Column_${j}`),
    line("feature_infos", columnCount, () => "[0:1]"),
    `Tree=0\nnum_leaves=${leafCount}`,
    line("split_feature", splitCount, (i) => i % columnCount),
    line("threshold", splitCount, (i) => i / splitCount),
    line("left_child", splitCount, (i) => child(2 * i + 1)),
    line("right_child", splitCount, (i) => child(2 * i + 2)),
    ...["decision_type", "split_gain", "internal_count"].map((key) => line(key, splitCount, () => 2)),
    ...["leaf_value", "leaf_count"].map((key) => line(key, leafCount, (i) => i)),
    "end of trees\n",
  ].join("\n");
}
