"""Opens a padded stack of three simulated sections, as a user of scanpy would."""

import sys
from pathlib import Path

import anndata as ad
import numpy as np
import pandas as pd

out = Path(sys.argv[1])
stack = ad.read_h5ad(out / "stacks/block/block.h5ad")
table = pd.read_csv(out / "stacks/block/domains.csv")
assert np.allclose(stack.obsm["spatial_aligned"], table[["x", "y"]], atol=0.01)
assert list(stack.obs["stforte"].astype(int)) == list(table["stforte"])
assert sorted(stack.uns["spatial"]) == ["section1", "section2", "section3"]
for name, library in stack.uns["spatial"].items():
    own, part = (
        ad.read_h5ad(out / f"samples/{name}/{name}.h5ad"),
        stack[stack.obs["sample"] == name],
    )
    assert np.array_equal(part.obsm["spatial"], own.obsm["spatial"])
    assert (part.X != own.X).nnz == 0
    assert list(part.obs["labels"]) == list(own.obs["labels"])
    assert np.array_equal(library["images"]["hires"], own.uns["spatial"][name]["images"]["hires"])

padded = ad.read_h5ad(out / "stacks/block/block.imputed.h5ad")
assert np.allclose(padded.obsm["spatial"][: len(table)], table[["x", "y"]])
assert sorted(padded.obs["depth"].unique()) == [0, 0.5, 1, 1.5, 2]
assert padded.obs["stforte"].notna().all()
