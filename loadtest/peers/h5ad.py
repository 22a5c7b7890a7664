"""Time anndata writing an h5ad again, and reading it in the layouts that it leaves beside it."""

import json
import sys
import timeit
from functools import partial
from pathlib import Path

import anndata

source = Path(sys.argv[1])
adata = anndata.read_h5ad(source)
figures = {
    "write": timeit.timeit(
        lambda: adata.write_h5ad(source.with_name("gzip.h5ad"), compression="gzip"),
        number=1,
    )
}
adata.write_h5ad(source.with_name("lzf.h5ad"), compression="lzf")
dense = adata[:10_000].copy()
dense.X = dense.X.toarray()
dense.write_h5ad(source.with_name("dense.h5ad"), compression="gzip")
for layout in ["gzip", "lzf", "dense"]:
    read = partial(anndata.read_h5ad, source.with_name(layout + ".h5ad"))
    figures[layout] = min(timeit.repeat(read, number=1, repeat=3))
print(json.dumps(figures))
