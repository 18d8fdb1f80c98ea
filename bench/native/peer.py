"""One Python library as a contender. It answers each command on standard input with a line of JSON."""

import json
import sys
import time
import warnings
from importlib import import_module
from pathlib import Path

import numpy as np

warnings.simplefilter("ignore")
spec = json.loads(sys.argv[1])
library, work = spec["library"], spec["work"]
stem = spec["stem"]
X = np.fromfile(f"{stem}.X").reshape(spec["shape"])
y = np.fromfile(f"{stem}.y")
train = slice(0, spec["trainCount"])
held_out = slice(spec["trainCount"], None)
classifies = spec["task"] == "classification"
kind = "Classifier" if classifies else "Regressor"


def create_model():
    if library == "lightgbm":
        return getattr(import_module(library), f"LGBM{kind}")(n_estimators=100, num_leaves=31, n_jobs=1, verbose=-1)
    if library == "xgboost":
        return getattr(import_module(library), f"XGB{kind}")(
            n_estimators=100, max_leaves=31, max_depth=0, grow_policy="lossguide", learning_rate=0.1, n_jobs=1
        )
    if work == "tree":
        return getattr(import_module("sklearn.tree"), f"DecisionTree{kind}")(random_state=0)
    forests = import_module(f"{library}.ensemble")
    return getattr(forests, f"RandomForest{kind}")(n_estimators=spec["trees"], n_jobs=1, random_state=0)


def export(forest):
    """Saves a scikit-learn forest as the attributes of an ONNX tree ensemble, with only the weights that are not 0."""
    parts = []
    for index, tree in enumerate(estimator.tree_ for estimator in forest.estimators_):
        ids, is_leaf = np.arange(tree.node_count), tree.children_left < 0
        values = tree.value[:, 0, :]
        leaves, targets = np.nonzero(is_leaf[:, None] & (values != 0))
        parts.append(
            dict(
                nodes_treeids=np.full(tree.node_count, index),
                nodes_nodeids=ids,
                nodes_featureids=np.maximum(tree.feature, 0),
                nodes_values=tree.threshold,
                nodes_truenodeids=np.maximum(tree.children_left, 0),
                nodes_falsenodeids=np.maximum(tree.children_right, 0),
                target_treeids=np.full(len(leaves), index),
                target_nodeids=leaves,
                target_ids=targets,
                target_weights=values[leaves, targets],
            )
        )
    np.savez(f"{stem}.npz", **{name: np.concatenate([part[name] for part in parts]) for name in parts[0]})


def open_session():
    import onnxruntime
    from onnx import TensorProto, helper

    arrays = dict(np.load(f"{stem}.npz"))
    node = helper.make_node(
        "TreeEnsembleRegressor",
        ["X"],
        ["Y"],
        domain="ai.onnx.ml",
        n_targets=int(arrays["target_ids"].max()) + 1,
        aggregate_function="AVERAGE",
    )
    for name, values in arrays.items():
        attribute = node.attribute.add(name=name, type=6 if values.dtype.kind == "f" else 7)
        (attribute.floats if values.dtype.kind == "f" else attribute.ints).extend(values.tolist())
    modes = [b"BRANCH_LEQ" if child else b"LEAF" for child in arrays["nodes_truenodeids"].tolist()]
    node.attribute.add(name="nodes_modes", type=8).strings.extend(modes)
    tensors = [[helper.make_tensor_value_info(name, TensorProto.FLOAT, [None, None])] for name in "XY"]
    opsets = [helper.make_opsetid("ai.onnx.ml", 3), helper.make_opsetid("", 17)]
    graph = helper.make_model(helper.make_graph([node], "forest", *tensors), opset_imports=opsets, ir_version=8)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    return onnxruntime.InferenceSession(graph.SerializeToString(), options)


def select_features():
    """Oversamples, splits, ranks by a forest, and scores a logistic regression on the first 1 to 30 columns."""
    resampled = SMOTE(random_state=0).fit_resample(X, y)
    X_train, X_test, y_train, y_test = train_test_split(*resampled, test_size=0.2, random_state=0)
    forest = create_model().fit(X_train, y_train)
    roc_auc_score(y_test, forest.predict_proba(X_test)[:, 1])
    ranking = np.argsort(-forest.feature_importances_)
    for count in range(1, len(ranking) + 1):
        columns = ranking[:count]
        line = LogisticRegression(solver="newton-cg").fit(X_train[:, columns], y_train)
        roc_auc_score(y_train, line.predict_proba(X_train[:, columns])[:, 1])
        roc_auc_score(y_test, line.predict_proba(X_test[:, columns])[:, 1])


def peak_megabytes():
    status = Path("/proc/self/status")
    return int(status.read_text().split("VmHWM:")[1].split()[0]) / 1024 if status.exists() else 0


def timed(action, repeats=1):
    start = time.perf_counter()
    for _ in range(repeats):
        action()
    return 1000 * (time.perf_counter() - start) / repeats


def score():
    predicted = predict(rows[held_out]).reshape(len(y[held_out]), -1)
    if classifies:
        return float(np.mean(predicted.argmax(axis=1) == y[held_out]))
    return float(1 - np.mean((predicted[:, 0] - y[held_out]) ** 2) / np.var(y[held_out]))


if work == "workflow":
    import shap
    from imblearn.over_sampling import SMOTE
    from sklearn.linear_model import LogisticRegression
    from sklearn.metrics import roc_auc_score
    from sklearn.model_selection import train_test_split

if library == "onnxruntime":
    # It gets float32 rows for free: the conversion is not timed.
    session, rows = open_session(), X.astype(np.float32)
    predict = lambda batch: session.run(None, {"X": batch})[0]
else:
    model, rows = create_model(), X
    predict = lambda batch: (model.predict_proba if classifies else model.predict)(batch)

# Starting up may have left a peak that would hide a small fit's.
if sys.platform == "linux":
    Path("/proc/self/clear_refs").write_text("5")
peak_before = peak_megabytes()
commands = {
    "fit": lambda: timed(lambda: model.fit(X[train], y[train])),
    "predict": lambda: timed(lambda: predict(rows)),
    "predictOne": lambda: timed(lambda one=rows[:1]: predict(one), 2000),
    "score": score,
    "memory": lambda: peak_megabytes() - peak_before,
    "export": lambda: timed(lambda: export(model)),
    "select": lambda: timed(select_features),
    "smote": lambda: timed(lambda: SMOTE(random_state=0).fit_resample(X, y)),
    "shap": lambda: timed(lambda: shap.TreeExplainer(model).shap_values(X[held_out][:100], check_additivity=False)),
    "version": lambda: import_module("importlib.metadata").version(spec["distribution"]),
}
for line in sys.stdin:
    print(json.dumps(commands[line.strip()]()), flush=True)
