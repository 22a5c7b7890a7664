"""Write the gzipped h5ad fixtures here. All hold the counts [[0 1 0 2] [0 0 0 0] [3 0 4 5]]."""

import gzip
import tempfile
from collections.abc import Callable
from pathlib import Path

import anndata
import h5py
import numpy as np
import pandas as pd
from scipy import sparse

COUNTS = np.array([[0, 1, 0, 2], [0, 0, 0, 0], [3, 0, 4, 5]], dtype="f4")
XY = np.array([[1.0, 2], [3, 4], [5, 6]])


def base(x: object) -> anndata.AnnData:
    obs, var = pd.DataFrame(index=list("abc")), pd.DataFrame(index=list("WXYZ"))
    return anndata.AnnData(x, obs=obs, var=var, obsm={"spatial": XY})


def save(name: str, adata: anndata.AnnData, edit: Callable[[h5py.File], None] | None = None) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "a.h5ad")
        adata.write_h5ad(path, compression="lzf")
        if edit:
            with h5py.File(path, "r+") as f:
                edit(f)
        Path(__file__).with_name(name + ".h5ad.gz").write_bytes(gzip.compress(path.read_bytes(), mtime=0))


def old_categories(f: h5py.File) -> None:
    """Store a categorical column as anndata 0.7 did."""
    f.move("obs/layer", "moved")
    f["obs/__categories/layer"], f["obs/layer"] = (
        f["moved/categories"],
        f["moved/codes"],
    )
    f["obs/layer"].attrs["categories"] = f["obs/__categories/layer"].ref


def main() -> None:
    anndata.settings.allow_write_nullable_strings = True
    rich = base(COUNTS.astype("f8"))
    rich.obs["layer"] = pd.Categorical(["L2", None, "L1"])
    rich.obs["n"] = pd.array([1, None, 3], dtype="Int64")
    rich.obs["ok"] = pd.array([True, None, False], dtype="boolean")
    rich.obs["id"] = [112824700230101249, 2, 3]
    rich.obs["array_row"], rich.obs["array_col"] = [0, 1, 2], [0, 1, 2]
    images: dict[str, object] = {
        "hires": np.full((2, 3, 3), 0.2, "f4"),
        "lowres": np.zeros((1, 2, 3), "u1"),
    }
    factors = {
        "tissue_hires_scalef": 0.5,
        "tissue_lowres_scalef": 0.1,
        "spot_diameter_fullres": 9,
    }
    rich.uns["spatial"] = {"library": {"images": images, "scalefactors": factors}}
    save("dense", rich)
    save("old-categories", rich, old_categories)
    save("csc", base(sparse.csc_matrix(COUNTS.astype("i8"))))
    save(
        "untidy",
        base(sparse.csr_matrix(([1, 1, 1, 0, 4, 3, 5], [3, 1, 3, 2, 2, 0, 3], [0, 3, 4, 7]), (3, 4))),
    )

    logged = base(np.log1p(COUNTS))
    save("normalized", logged)
    logged.raw = base(sparse.csr_matrix(COUNTS))
    save("raw", logged[:, :2].copy())
    logged.raw, logged.layers["umi"], logged.layers["scaled"] = (
        None,
        COUNTS,
        COUNTS - 0.5,
    )
    save("layers", logged)

    cells = anndata.AnnData(
        np.c_[COUNTS, [7, 0, 1]],
        obs=pd.DataFrame(index=list("abc")),
        obsm={"spatial": XY * 0},
    )
    cells.var_names, cells.obsm["spatial_fov"] = [*"WXYZ", "NegPrb1"], XY
    save("controls", cells)
    unplaced = base(COUNTS)
    del unplaced.obsm["spatial"]
    save("no-coordinates", unplaced)
    unplaced.obs["x_centroid"], unplaced.obs["y_centroid"] = XY.T
    save("centroids", unplaced)
    save("no-x", base(None))


if __name__ == "__main__":
    main()
