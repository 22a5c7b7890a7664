"""Open a masked, padded and renamed section, and check it against its source."""

import sys
import warnings
from pathlib import Path

import anndata
import matplotlib
import numpy as np
import scanpy as sc


def main(folder: Path, gene: str) -> None:
    matplotlib.use("agg")
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        data = anndata.read_h5ad(folder / "s.h5ad")
        imputed = anndata.read_h5ad(folder / "s.imputed.h5ad")

    source, spots = imputed.obs["source"], imputed[: data.n_obs]
    assert set(source) == {"observed", "masked", "failed QC", "padding", "place"}
    assert (source == "padding").sum() > 2.5 * data.n_obs
    assert list(imputed.obs_names[source == "place"]) == ["mine"]
    assert list(spots.obs_names) == list(data.obs_names)
    assert list(spots.obs["stforte"]) == list(data.obs["stforte"])
    assert set(imputed.obs["stforte"]) == {"zone 10", "zone 9", "a/b", "5", "6"}
    assert list(data.obs["regions"]) == list(data.obs["labels"])
    assert imputed.obs["annotation"].notna().all()
    assert imputed.obs["stforte_confidence"].between(0.2, 1).all()
    np.testing.assert_array_equal(spots.obsm["X_stforte"], data.obsm["X_stforte"])

    # Observed spots keep their values; masked ones are predicted better than by the mean.
    observed, masked = spots.obs["observed"], spots.obs["source"] == "masked"
    sc.pp.normalize_total(data, target_sum=data.obs["total_counts"][observed].median())
    sc.pp.log1p(data)
    truth, values = data[:, imputed.var_names].X.toarray(), spots.X.toarray()
    assert gene in imputed.var_names and imputed.n_vars in (10, 11)
    assert imputed.X.min() >= 0
    np.testing.assert_allclose(values[observed], truth[observed], atol=1e-5)
    flat = np.mean((truth[masked] - truth[observed].mean(axis=0)) ** 2)
    assert np.mean((truth[masked] - values[masked]) ** 2) < flat
    carried = spots.obs["annotation"].astype(str) == data.obs["labels"].astype(str)
    assert carried[observed].all() and carried[masked].mean() > 0.6

    sizes = data.obs["stforte"].value_counts(sort=False)
    np.testing.assert_array_equal(data.uns["stforte_sizes"], sizes)
    sc.pl.paga(data, show=False)
    sc.pl.spatial(imputed, color=[gene, "stforte", "annotation"], show=False)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
