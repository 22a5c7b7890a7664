"""Times scanpy's and pandas' readers, or converts a section to the files that are timed.

usage: read.py time READER PATH | read.py convert SECTION FOLDER
"""

import json
import sys
import time
import warnings
from collections.abc import Callable
from pathlib import Path

import h5py
import numpy as np
import pandas as pd
import scanpy as sc
from sections import load

READERS: dict[str, Callable[[str], object]] = {
    "h5ad": sc.read_h5ad,
    "h5": lambda path: sc.read_10x_h5(path, gex_only=False),
    "mtx": sc.read_10x_mtx,
    "pandas": pd.read_csv,
    "pyarrow": lambda path: pd.read_csv(path, engine="pyarrow"),
}


def best_time(reader: str, path: str) -> dict[str, float]:
    """Return the fastest of up to five readings, after the imports."""
    times: list[float] = []
    while len(times) < 2 or len(times) < 5 and sum(times) < 1:
        start = time.perf_counter()
        READERS[reader](path)
        times.append(time.perf_counter() - start)
    return {"seconds": min(times)}


def convert(source: str, folder: Path) -> dict[str, float]:
    """Write a section as h5ad, with and without gzip, and as Space Ranger's .h5."""
    section = load(source)
    section.X = section.X.tocsr()
    section.write_h5ad(folder / "plain.h5ad")
    section.write_h5ad(folder / "gzip.h5ad", compression="gzip")
    arrays = {
        "data": section.X.data.astype("int32"),
        "indices": section.X.indices.astype("int64"),
        "indptr": section.X.indptr.astype("int64"),
        "shape": np.array(section.shape[::-1], "int32"),
        "barcodes": np.array(section.obs_names, "S"),
        "features/name": np.array(section.var_names, "S"),
        "features/id": np.array(section.var["gene_ids"], "S"),
        "features/feature_type": np.full(section.n_vars, b"Gene Expression"),
        "features/genome": np.full(section.n_vars, b"GRCh38"),
    }
    with h5py.File(folder / "matrix.h5", "w") as file:
        for name, values in arrays.items():
            chunks = (min(len(values), 80_000),)
            file.create_dataset(
                f"matrix/{name}",
                data=values,
                chunks=chunks,
                compression="gzip",
                shuffle=True,
            )
    return {}


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    command, first, second = sys.argv[1:]
    print(json.dumps(best_time(first, second) if command == "time" else convert(first, Path(second))))
