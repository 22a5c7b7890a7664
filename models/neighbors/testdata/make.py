"""Writes scanpy.json: neighbours by scikit-learn and connectivities by scanpy."""

import json
from pathlib import Path

import numpy as np
import scanpy as sc
from sklearn.neighbors import NearestNeighbors

rng = np.random.default_rng(1)
x = (rng.normal(size=(90, 20)) + 2 * rng.normal(size=(3, 20)).repeat(30, axis=0)).round(2)
distance, index = NearestNeighbors(n_neighbors=14).fit(x).kneighbors()
data = sc.AnnData(x)
sc.pp.neighbors(data, use_rep="X")
graph = data.obsp["connectivities"].sorted_indices()
fixture = {
    "x": {"rows": 90, "cols": 20, "stride": 20, "data": x.ravel().tolist()},
    "lists": {
        "rows": 90,
        "k": 14,
        "index": index.ravel().tolist(),
        "distance": distance.ravel().round(5).tolist(),
    },
    "graph": {
        "rows": 90,
        "cols": 90,
        "start": graph.indptr.tolist(),
        "index": graph.indices.tolist(),
        "value": graph.data.astype(float).round(6).tolist(),
    },
}
Path(__file__).with_name("scanpy.json").write_text(json.dumps(fixture, separators=(",", ":")))
