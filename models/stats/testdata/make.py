"""Writes scores.json: synthetic partitions, and scikit-learn's scores for them."""

import json
from pathlib import Path

import numpy as np
from sklearn import metrics

rng = np.random.default_rng(1)
a = rng.choice(4, 250, p=[0.5, 0.3, 0.15, 0.05])
b = np.where(rng.random(250) < 0.7, a, rng.integers(0, 6, 250))
a[0] = 9  # a cluster of one
x = (50 + a[:, None] * [1, -1, 0.5] + rng.normal(size=(250, 3))).round(2)
fixture = {
    "X": x.ravel().tolist(),
    "A": a.tolist(),
    "B": b.tolist(),
    "ARI": metrics.adjusted_rand_score(a, b),
    "NMI": metrics.normalized_mutual_info_score(a, b),
    "Silhouette": metrics.silhouette_score(x, a),
    "CalinskiHarabasz": metrics.calinski_harabasz_score(x, a),
}
Path(__file__).with_name("scores.json").write_text(json.dumps(fixture, separators=(",", ":")))
