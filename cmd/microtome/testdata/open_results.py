"""Open a sample's results as a user would, and check them against each other."""

import sys
import warnings
from pathlib import Path

import anndata
import matplotlib
import numpy as np
import pandas as pd
import scanpy as sc
from sklearn.metrics import (
    adjusted_rand_score,
    calinski_harabasz_score,
    normalized_mutual_info_score,
)


def check_views(data: anndata.AnnData) -> None:
    parts = [data.obsm["X_stforte_attr"], data.obsm["X_stforte_topo"]]
    np.testing.assert_array_equal(data.obsm["X_stforte"], np.hstack(parts))
    assert data.obsm["X_rgb"].shape == (data.n_obs, 3)
    assert (data.obsm["X_rgb"].min(), data.obsm["X_rgb"].max()) == (0, 1)
    sc.pl.umap(data, color="stforte", show=False)
    sc.pl.embedding(data, "umap_pca", color="pca", show=False)
    sc.pl.paga(data, show=False)
    sc.pl.paga(data, layout="rt", solid_edges="connectivities_tree", show=False)

    again = data.copy()
    sc.pp.neighbors(again, use_rep="X_pca_smoothed")
    sc.tl.paga(again, groups="pca")
    ours, theirs = data.uns["paga_pca"], again.uns["paga"]
    np.testing.assert_allclose(ours["connectivities"].toarray(), theirs["connectivities"].toarray(), atol=1e-6)
    tree = "connectivities_tree"
    np.testing.assert_allclose(ours[tree].sum(), theirs[tree].sum(), rtol=1e-6)


def check_markers(data: anndata.AnnData, markers: pd.DataFrame) -> None:
    passed = data[data.obs["qc_reason"].isna()].copy()
    sc.pp.normalize_total(passed)
    sc.pp.log1p(passed)
    sc.tl.rank_genes_groups(passed, "pca", method="wilcoxon", tie_correct=True)
    for domain, ours in markers[markers["method"] == "pca"].groupby("domain"):
        theirs = sc.get.rank_genes_groups_df(passed, str(domain)).set_index("names")
        np.testing.assert_allclose(ours["score"], theirs["scores"][: len(ours)], atol=0.02)
        changes = theirs["logfoldchanges"][ours["gene"]]
        np.testing.assert_allclose(ours["log2_fold_change"], changes, atol=1e-3)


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

    check_views(data)
    check_markers(data, pd.read_csv(folder / "markers.csv"))
    np.testing.assert_allclose(
        metrics["value"][sample, "pca", "calinski_harabasz"],
        calinski_harabasz_score(data.obsm["X_pca_smoothed"], table["pca"]),
        rtol=1e-4,
    )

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
