"""Writes counts.json: synthetic counts, and what scanpy and NumPy make of them."""

import json
from pathlib import Path

import numpy as np
import scanpy as sc

rng = np.random.default_rng(1)
rates = np.exp(rng.normal(size=120) + 0.5 * rng.normal(size=(40, 3)) @ rng.normal(size=(3, 120)))
counts = np.asarray(rng.poisson(rates), dtype=float)
data = sc.AnnData(counts.copy())
sc.pp.normalize_total(data)
sc.pp.log1p(data)
sc.pp.highly_variable_genes(data, n_top_genes=30)

p = counts / counts.sum()
r, c = p.sum(axis=1), p.sum(axis=0)
u, s, vt = np.linalg.svd((p - np.outer(r, c)) / np.sqrt(np.outer(r, c)), full_matrices=False)
signs = np.sign(vt[np.arange(3), np.abs(vt[:3]).argmax(axis=1)])
fixture = {
    "Counts": counts.astype(int).ravel().tolist(),
    "Variable": np.flatnonzero(data.var.highly_variable).tolist(),
    "PCA": sc.pp.pca(data.X, n_comps=3).ravel().tolist(),
    "ScaledPCA": sc.pp.pca(sc.pp.scale(data.X.copy()), n_comps=3).ravel().tolist(),
    "Correspondence": (u[:, :3] * s[:3] * signs / np.sqrt(r)[:, None]).ravel().tolist(),
}
Path(__file__).with_name("counts.json").write_text(json.dumps(fixture, separators=(",", ":")))
