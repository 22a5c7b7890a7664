"""Writes peers.json: markers by scanpy and SciPy, and hypergeometric tails by SciPy."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import scanpy as sc
from scipy import stats

rng = np.random.default_rng(1)
labels = rng.choice(3, 120, p=[0.5, 0.35, 0.15])
counts = rng.poisson(rng.gamma(0.7, 2, size=(3, 40))[labels])
x = np.log1p(counts / rng.choice([0.5, 1, 2], size=(120, 1))).round(2)
data = sc.AnnData(x)
data.obs["domain"] = pd.Categorical(labels.astype(str))
sc.tl.rank_genes_groups(data, "domain", method="wilcoxon", tie_correct=True, pts=True)


def markers(domain: int) -> list[dict[str, float]]:
    table = sc.get.rank_genes_groups_df(data, str(domain))
    genes = table["names"].astype(int)
    inside, outside = x[labels == domain][:, genes], x[labels != domain][:, genes]
    p = stats.mannwhitneyu(inside, outside, use_continuity=False, alternative="greater").pvalue
    columns = {
        "gene": genes,
        "score": table["scores"],
        "p": p,
        "adjustedP": stats.false_discovery_control(p),
        "log2FoldChange": table["logfoldchanges"],
        "detectedIn": table["pct_nz_group"],
        "detectedOut": table["pct_nz_reference"],
    }
    return pd.DataFrame(columns).to_dict("records")


# Of 20,000 genes, the first 200 are selected; a set is its hits and then the last genes.
sets = [(60, 100), (12, 300), (1, 1), (3, 150), (150, 18_000), (1, 5_000), (0, 40)]
tails = [stats.hypergeom.sf(hits - 1, 20_000, size, 200) for hits, size in sets]
adjusted = stats.false_discovery_control(tails)
fixture = {
    "x": {"rows": 120, "cols": 40, "stride": 40, "data": x.ravel().tolist()},
    "labels": labels.tolist(),
    "markers": [markers(domain) for domain in range(3)],
    "sets": [
        {"hits": hits, "size": size, "p": p, "adjustedP": q}
        for (hits, size), p, q in zip(sets, tails, adjusted, strict=True)
    ],
}
Path(__file__).with_name("peers.json").write_text(json.dumps(fixture, separators=(",", ":")))
