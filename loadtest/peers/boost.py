"""boost.py FOLDER ROWS GENES: times XGBoost (hist), and leaves its simulated input in FOLDER.

It fits ROWS rows and predicts as many more: GENES genes, or 7 classes if GENES is 0.
"""

import json
import sys
import time
from pathlib import Path

import numpy as np
import xgboost as xgb

folder, rows, genes = Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3])
rng = np.random.default_rng(0)
latent = rng.normal(size=(2 * rows, 8))
x = np.tanh(latent @ rng.normal(size=(8, 32)) / 3) + 0.1 * rng.normal(size=(2 * rows, 32))
x = x.astype("<f4")
signal = latent @ rng.normal(size=(8, genes or 7)) / 3
if genes:
    y = np.log1p(rng.poisson(np.exp(signal)))
    options: dict[str, object] = {}
else:
    y = (signal + 0.2 * rng.normal(size=signal.shape)).argmax(axis=1)
    options = {"objective": "multi:softmax", "num_class": 7}
x.tofile(folder / "x.f32")
y.astype("<f4").tofile(folder / "y.f32")

start = time.perf_counter()
# One matrix for all genes, so that XGBoost too bins the features only once.
model = xgb.train({"tree_method": "hist"} | options, xgb.QuantileDMatrix(x[:rows], y[:rows]), 150)
fitted = time.perf_counter()
predicted = model.inplace_predict(x[rows:])
seconds = {"fit": fitted - start, "predict": time.perf_counter() - fitted}
errors = (predicted.reshape(y[rows:].shape) - y[rows:]) ** 2
print(json.dumps(seconds | {"error": float(np.mean(errors if genes else errors > 0))}))
