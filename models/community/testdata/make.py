"""Writes peers.json: modularity reached by leidenalg and igraph's Louvain, and scanpy's PAGA."""

import json
import random
from pathlib import Path

import igraph
import leidenalg
import numpy as np
import pandas as pd
import scanpy as sc

random.seed(1)
rng = np.random.default_rng(1)
labels = rng.choice(6, 800, p=[0.3, 0.25, 0.2, 0.1, 0.1, 0.05])
x = (rng.normal(size=(800, 6)) + 1.2 * rng.normal(size=(6, 6))[labels]).round(3)
data = sc.AnnData(x)
data.obs["group"] = pd.Categorical(labels.astype(str))
sc.pp.neighbors(data, use_rep="X")
sc.tl.paga(data, "group")
graph = igraph.Graph.Weighted_Adjacency(data.obsp["connectivities"], mode="undirected")


def reached(resolution: float) -> dict[str, float]:
    """Mean modularity over ten runs of each method."""
    leiden = [
        leidenalg.find_partition(
            graph,
            leidenalg.RBConfigurationVertexPartition,
            weights="weight",
            resolution_parameter=resolution,
            n_iterations=-1,
            seed=seed,
        )
        for seed in range(10)
    ]
    louvain = [graph.community_multilevel("weight", resolution=resolution) for _ in range(10)]
    return {"resolution": resolution} | {
        name: float(np.mean([graph.modularity(p.membership, "weight", resolution) for p in runs]))
        for name, runs in [("leiden", leiden), ("louvain", louvain)]
    }


fixture = {
    "x": {"rows": 800, "cols": 6, "stride": 6, "data": x.ravel().tolist()},
    "labels": labels.tolist(),
    "paga": data.uns["paga"]["connectivities"].toarray().ravel().tolist(),
    "reached": [reached(resolution) for resolution in (0.3, 1, 3)],
}
Path(__file__).with_name("peers.json").write_text(json.dumps(fixture, separators=(",", ":")))
