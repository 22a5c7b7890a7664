"""markers.py SECTION FOLDER: times scanpy's Wilcoxon test, and leaves its input in FOLDER."""

import json
import sys
import time
from pathlib import Path

import scanpy as sc
from sections import load

section = load(sys.argv[1])
section = section[section.obs["label"].notna()].copy()
section.obs["label"] = section.obs["label"].astype("category")
sc.pp.filter_genes(section, min_cells=1)
sc.pp.normalize_total(section)
sc.pp.log1p(section)

folder, matrix = Path(sys.argv[2]), section.X.tocsr().sorted_indices()
matrix.indptr.astype("<i4").tofile(folder / "start.i32")
matrix.indices.astype("<i4").tofile(folder / "index.i32")
matrix.data.astype("<f4").tofile(folder / "value.f32")
section.obs["label"].cat.codes.to_numpy("<i4").tofile(folder / "labels.i32")

for data in (section[:, :50].copy(), section):  # the first is a warm-up
    start = time.perf_counter()
    sc.tl.rank_genes_groups(data, "label", method="wilcoxon", tie_correct=True, pts=True)
    seconds = time.perf_counter() - start
top_score = float(section.uns["rank_genes_groups"]["scores"][0][0])
print(json.dumps({"rank": seconds, "genes": section.n_vars, "top_score": top_score}))
