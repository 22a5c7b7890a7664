"""Writes xgboost.json: XGBoost's predictions for the last 200 rows, fitted on the first 800."""

import json
from pathlib import Path

import numpy as np
import xgboost as xgb

rng = np.random.default_rng(1)
x = rng.normal(size=(1000, 10)).round(2)
signal = np.c_[np.sin(2 * x[:, 0]) * (x[:, 9] > 0), np.abs(x[:, 2]) - x[:, 8], x[:, 3]]
y = (signal + 0.3 * rng.normal(size=signal.shape)).round(2)
labels = y.argmax(axis=1)
coarse = np.floor(4 * x.astype(np.float32))  # so few values that both programs bin them alike


def dense(m: np.ndarray) -> dict[str, object]:
    return {
        "rows": len(m),
        "cols": m.shape[1],
        "stride": m.shape[1],
        "data": m.ravel().tolist(),
    }


def predict(features: np.ndarray, target: np.ndarray, trees: int, **options: object) -> np.ndarray:
    model = xgb.train({"nthread": 1} | options, xgb.DMatrix(features[:800], target[:800]), trees)
    return model.predict(xgb.DMatrix(features[800:])).astype(float).round(5)


small = {"max_depth": 4, "eta": 0.2, "lambda": 2, "min_child_weight": 15}
softmax = {"objective": "multi:softprob", "num_class": 3}
chances = predict(coarse, labels, 10, **small, **softmax)
fixture = {
    "x": dense(x),
    "y": dense(y),
    "labels": labels.tolist(),
    "coarseValues": predict(coarse, y, 10, **small, base_score=0.25).ravel().tolist(),
    "coarseLabels": chances.argmax(axis=1).tolist(),
    "coarseConfidence": chances.max(axis=1).tolist(),
    "defaultError": np.mean((predict(x, y, 150) - y[800:]) ** 2),
    "defaultAccuracy": np.mean(predict(x, labels, 150, **softmax).argmax(axis=1) == labels[800:]),
}
Path(__file__).with_name("xgboost.json").write_text(json.dumps(fixture, separators=(",", ":")))
