"""Writes umap.json: the trustworthiness of umap-learn's layouts, run through scanpy."""

import json
from pathlib import Path

import numpy as np
import scanpy as sc
from sklearn.datasets import make_swiss_roll
from sklearn.manifold import trustworthiness

rng = np.random.default_rng(1)
roll = np.c_[make_swiss_roll(400, random_state=1)[0] / 3, 0.1 * rng.normal(size=(400, 5))]
blobs = rng.normal(size=(400, 8)) + 3 * rng.normal(size=(5, 8)).repeat(80, axis=0)
x = np.r_[roll, blobs].round(2)
data = sc.AnnData(x)
sc.pp.neighbors(data, use_rep="X")


def trust(dims: int, seed: int) -> float:
    sc.tl.umap(data, n_components=dims, random_state=seed)
    return float(trustworthiness(x, data.obsm["X_umap"], n_neighbors=14))


fixture = {
    "x": {"rows": 800, "cols": 8, "stride": 8, "data": x.ravel().tolist()},
    "firstTwoColumns": trustworthiness(x, x[:, :2], n_neighbors=14),
    "reached": {dims: np.mean([trust(dims, seed) for seed in range(3)]) for dims in (2, 3)},
}
Path(__file__).with_name("umap.json").write_text(json.dumps(fixture, separators=(",", ":")))
