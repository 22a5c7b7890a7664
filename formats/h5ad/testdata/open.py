"""Open the file that the Go test wrote, with warnings as errors, and draw it."""

import sys
import warnings

import anndata
import matplotlib
import scanpy

matplotlib.use("agg")
warnings.simplefilter("error")
adata = anndata.read_h5ad(sys.argv[1])
assert adata.X.toarray().tolist() == [[0, 1, 0, 2], [0, 0, 0, 0], [3, 0, 4, 5]]
assert list(adata.obs["domain"].cat.categories) == ["2", "10"] and adata.obs["domain"].isna().sum() == 1
assert adata.obs["ok"].dtype == bool and adata.obs["fov"].dtype == int and "CD4_CD8" in adata.obs
assert adata.obsm["X_pca"].tolist() == [[0, 1], [0, 0], [3, 0]] and adata.layers["copy"].sum() == 15
assert adata.uns["run"]["seed"] == 1 and adata.uns["markers"]["gene"].tolist() == [
    "W",
    "X",
]
adata.write_h5ad(sys.argv[1] + ".again")
warnings.simplefilter("ignore")  # scanpy warns of its own deprecations
scanpy.pl.spatial(adata, color="domain", show=False)
