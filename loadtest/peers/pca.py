"""pca.py SECTION COMPONENTS FOLDER: times scikit-learn's PCA, and leaves its input in FOLDER.

The time is the better of the randomized solver, on the dense matrix, and, for few
components, ARPACK on the sparse one. Variances are the randomized solver's.
"""

import json
import sys
import time
from pathlib import Path

import scanpy as sc
from sections import load
from sklearn.decomposition import PCA

section, components, folder = load(sys.argv[1]), int(sys.argv[2]), Path(sys.argv[3])
sc.pp.filter_genes(section, min_cells=1)
sc.pp.normalize_total(section)
if components <= 50:
    sc.pp.log1p(section)
matrix = section.X.tocsr().sorted_indices().astype("float32")
matrix.indptr.astype("<i4").tofile(folder / "start.i32")
matrix.indices.astype("<i4").tofile(folder / "index.i32")
matrix.data.astype("<f4").tofile(folder / "value.f32")

solvers = [("arpack", matrix)] if components <= 50 else []
seconds = []
for solver, x in [*solvers, ("randomized", matrix.toarray())]:
    start = time.perf_counter()
    scores = PCA(components, svd_solver=solver, random_state=0).fit_transform(x)
    seconds.append(time.perf_counter() - start)
variances = scores.astype(float).var(axis=0, ddof=1)
figures = {"pca": min(seconds), "genes": section.n_vars}
print(json.dumps(figures | {"total": variances.sum(), "last": variances[-1]}))
