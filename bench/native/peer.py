"""One Python library as a contender. It answers each command on standard input with a line of JSON."""

import gc
import json
import pickle
import sys
import time
import warnings
from functools import cache
from importlib import import_module
from pathlib import Path

import numpy as np
from peer_tasks import TASKS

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
        return getattr(import_module(library), f"LGBM{kind}")(
            n_estimators=spec["trees"], num_leaves=31, n_jobs=1, verbose=-1
        )
    if library == "xgboost":
        return getattr(import_module(library), f"XGB{kind}")(
            n_estimators=spec["trees"],
            max_leaves=31,
            max_depth=0,
            grow_policy="lossguide",
            learning_rate=0.1,
            enable_categorical=True,
            n_jobs=1,
        )
    if work == "boosting":
        return getattr(import_module("sklearn.ensemble"), f"HistGradientBoosting{kind}")(
            max_iter=spec["trees"], early_stopping=False
        )
    if work == "tree":
        return getattr(import_module("sklearn.tree"), f"DecisionTree{kind}")(random_state=0)
    forests = import_module(f"{library}.ensemble")
    return getattr(forests, f"RandomForest{kind}")(n_estimators=spec["trees"], n_jobs=1, random_state=0)


def as_input():
    """Text goes to the libraries that split categories as a data frame's categories, and to the others as codes."""
    if library == "onnxruntime":
        # It gets float32 rows for free: the conversion is not timed.
        return X.astype(np.float32)
    if library not in ("lightgbm", "xgboost") or "textColumns" not in spec:
        return X
    frame = import_module("pandas").DataFrame(X)
    for column in spec["textColumns"]:
        frame[column] = frame[column].map("c{:.0f}".format).astype("category")
    return frame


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
                nodes_missing_value_tracks_true=tree.missing_go_to_left,
                target_treeids=np.full(len(leaves), index),
                target_nodeids=leaves,
                target_ids=targets,
                target_weights=values[leaves, targets],
            )
        )
    np.savez(f"{stem}.npz", **{name: np.concatenate([part[name] for part in parts]) for name in parts[0]})


def save_for_import():
    """Saves the library's own file, and its predictions for every row."""
    getattr(model, "booster_", model).save_model(f"{stem}.{'txt' if library == 'lightgbm' else 'ubj'}")
    predict(rows).astype(float).tofile(f"{stem}.{library}")


@cache
def onnx_bytes():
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
    return graph.SerializeToString()


def open_session():
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    return onnxruntime.InferenceSession(onnx_bytes(), options)


def peak_megabytes():
    status = Path("/proc/self/status")
    return int(status.read_text().split("VmHWM:")[1].split()[0]) / 1024 if status.exists() else 0


def reset_memory():
    """Forgets the peak so far, which would hide a smaller one."""
    gc.collect()
    if sys.platform == "linux":
        Path("/proc/self/clear_refs").write_text("5")
    last["peak"] = peak_megabytes()
    return last["peak"]


def timed(action):
    start = time.perf_counter()
    action()
    return 1000 * (time.perf_counter() - start)


def timed_in_turn(model_count, calls):
    sessions.extend(open_session() for _ in range(len(sessions), model_count))
    feed = {"X": rows[:1]}
    start = time.perf_counter()
    for call in range(calls):
        sessions[call % model_count].run(None, feed)
    return 1000 * (time.perf_counter() - start) / calls


def timed_task(task, parameters):
    run, last["outcome"] = TASKS[task](X, y, spec["trainCount"], model, *parameters)
    return timed(lambda: last.update(result=run()))


def score():
    predicted = predict(rows[held_out]).reshape(len(y[held_out]), -1)
    if classifies:
        return float(np.mean(predicted.argmax(axis=1) == y[held_out]))
    return float(1 - np.mean((predicted[:, 0] - y[held_out]) ** 2) / np.var(y[held_out]))


rows = as_input()
if library == "onnxruntime":
    sessions = [open_session()]
    predict = lambda batch: sessions[0].run(None, {"X": batch})[0]
else:
    model = create_model()
    predict = lambda batch: (model.predict_proba if classifies else model.predict)(batch)

# What one command leaves for a later one.
last = {}
reset_memory()
commands = {
    "fit": lambda: timed(lambda: model.fit(rows[train], y[train])),
    "predict": lambda: timed(lambda: predict(rows)),
    "predictOne": timed_in_turn,
    "score": score,
    "memory": lambda: peak_megabytes() - last["peak"],
    "resetMemory": reset_memory,
    "export": lambda: timed(lambda: export(model)),
    "saveForImport": lambda: timed(save_for_import),
    "nodes": lambda: sum(tree.tree_.node_count for tree in model.estimators_),
    "save": lambda: timed(lambda: last.update(size=len(pickle.dumps(model, protocol=5)))),
    "savedBytes": lambda: last["size"],
    "outcome": lambda: float(last["outcome"](last["result"])),
    "version": lambda: import_module("importlib.metadata").version(spec["distribution"]),
}
for line in sys.stdin:
    command, *parameters = json.loads(line)
    answer = timed_task(command, parameters) if command in TASKS else commands[command](*parameters)
    print(json.dumps(answer), flush=True)
