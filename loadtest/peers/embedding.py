"""Times scanpy's neighbours, Leiden and UMAP, and scores its results and ours alike.

embedding.py prepare XENIUM_FOLDER CELLS FOLDER   writes FOLDER/pcs.f32
embedding.py run FOLDER                           writes FOLDER/scanpy.{umap,labels}.f32
embedding.py score FOLDER NAME                    scores FOLDER/NAME.{umap,labels}.f32
"""

import json
import sys
import time
from pathlib import Path

import numpy as np
import scanpy as sc
from sklearn.manifold import trustworthiness
from sklearn.neighbors import NearestNeighbors

COMPONENTS = 50


def read(path: Path, columns: int) -> np.ndarray:
    return np.fromfile(path, "<f4").reshape(-1, columns)


def prepare(source: Path, cells: int, folder: Path) -> dict[str, float]:
    """Write the principal components of a random sample of cells."""
    data = sc.read_10x_h5(source / "cell_feature_matrix.h5")
    sc.pp.filter_cells(data, min_counts=1)
    data = data[np.sort(np.random.default_rng(0).permutation(data.n_obs)[:cells])].copy()
    sc.pp.normalize_total(data)
    sc.pp.log1p(data)
    sc.pp.pca(data, COMPONENTS, svd_solver="covariance_eigh")
    data.obsm["X_pca"].astype("<f4").tofile(folder / "pcs.f32")
    return {"columns": COMPONENTS}


def analyse(pcs: np.ndarray, epochs: int | None = None) -> tuple[sc.AnnData, dict[str, float]]:
    data = sc.AnnData(pcs)
    marks = [time.perf_counter()]
    sc.pp.neighbors(data, use_rep="X")
    marks.append(time.perf_counter())
    sc.tl.leiden(data, flavor="igraph", n_iterations=2, directed=False)
    marks.append(time.perf_counter())
    sc.tl.umap(data, maxiter=epochs)
    marks.append(time.perf_counter())
    return data, dict(zip(["neighbors", "leiden", "umap"], np.diff(marks), strict=True))


def run(folder: Path) -> dict[str, float]:
    pcs = read(folder / "pcs.f32", COMPONENTS)
    # Compile first. From 8,192 cells scanpy searches by other, approximate code.
    analyse(pcs[: 8200 if len(pcs) >= 8192 else 500], epochs=11)
    data, seconds = analyse(pcs)
    data.obsm["X_umap"].astype("<f4").tofile(folder / "scanpy.umap.f32")
    data.obs["leiden"].to_numpy(int).astype("<f4").tofile(folder / "scanpy.labels.f32")
    return seconds


def score(folder: Path, name: str) -> dict[str, float]:
    """Trustworthiness on 4,000 cells, and modularity on the exact neighbour graph."""
    pcs = read(folder / "pcs.f32", COMPONENTS)
    layout = read(folder / f"{name}.umap.f32", 2)
    labels: np.ndarray = read(folder / f"{name}.labels.f32", 1).ravel().astype(int)
    some = np.random.default_rng(0).permutation(len(pcs))[:4000]
    near = NearestNeighbors(n_neighbors=14).fit(pcs).kneighbors(return_distance=False)
    ends = np.bincount(np.r_[labels.repeat(14), labels[near].ravel()]) / (2 * near.size)
    return {
        "trustworthiness": trustworthiness(pcs[some], layout[some], n_neighbors=15),
        "modularity": (labels[near] == labels[:, None]).mean() - ends @ ends,
    }


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["prepare", source, cells, folder]:
            print(json.dumps(prepare(Path(source), int(cells), Path(folder))))
        case ["run", folder]:
            print(json.dumps(run(Path(folder))))
        case ["score", folder, name]:
            print(json.dumps(score(Path(folder), name)))
        case _:
            sys.exit(__doc__)
