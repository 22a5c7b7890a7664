"""Open a sample's results as a user would, and check them against each other."""

import sys
import warnings
from pathlib import Path

import anndata
import matplotlib
import numpy as np
import pandas as pd
import scanpy as sc
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score


def main(out: Path, sample: str) -> None:
    matplotlib.use("agg")
    folder = out / "samples" / sample
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        data = anndata.read_h5ad(folder / f"{sample}.h5ad")

    table = pd.read_csv(folder / "domains.csv", index_col="barcode")
    metrics = pd.read_csv(out / "metrics.csv").set_index(["sample", "method", "metric"])
    assert list(data.obs_names) == list(table.index)
    np.testing.assert_allclose(data.obsm["spatial"], table[["x", "y"]])
    np.testing.assert_array_equal(data.X.sum(axis=1).A1, data.obs["total_counts"])
    assert data.obsm["X_stforte"].shape == (data.n_obs, 64)

    scores = {"ari": adjusted_rand_score, "nmi": normalized_mutual_info_score}
    for method in ("stforte", "pca"):
        assert list(data.obs[method].astype(int)) == list(table[method])
        for name, score in scores.items():
            np.testing.assert_allclose(
                metrics["value"][sample, method, name],
                score(data.obs["labels"], table[method]),
                atol=1e-9,
            )
        (axes,) = sc.pl.spatial(data, color=method, show=False)
        axes.figure.canvas.draw()
        assert len(axes.collections[0].get_paths()) == data.n_obs


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
