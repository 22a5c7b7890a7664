"""Write vst.json: synthetic counts, with scanpy's standardised variances (flavour seurat_v3)."""

import json
from pathlib import Path

import anndata
import numpy as np
import scanpy as sc

rng = np.random.default_rng(1)
spots, genes = 50, 300
means = np.exp(rng.normal(0.3, 1.2, genes))
sizes = np.exp(rng.normal(1, 1, genes))
counts = rng.poisson(rng.gamma(sizes, means / sizes, (spots, genes)))
counts[:, 0], counts[:, 1], counts[0, 2] = 0, 3, 400
found = sc.pp.highly_variable_genes(
    anndata.AnnData(counts.astype(np.float32)),
    flavor="seurat_v3",
    n_top_genes=30,
    inplace=False,
)
assert found is not None
fixture = {
    "Spots": spots,
    "Counts": counts.ravel().tolist(),
    "Scores": found["variances_norm"].round(5).tolist(),
}
Path(__file__).with_suffix(".json").write_text(json.dumps(fixture, separators=(",", ":")) + "\n")
