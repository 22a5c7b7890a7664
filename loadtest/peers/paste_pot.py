"""Times PASTE's alignment problem on POT, the solver that PASTE itself calls.

usage: python paste_pot.py SECTION_A SECTION_B
"""

import json
import resource
import sys
import time

import numpy as np
import ot
from anndata import AnnData
from scipy.spatial.distance import cdist
from sections import load, pitch

ALPHA = 0.1


def profiles(section: AnnData) -> np.ndarray:
    counts = section.X.toarray().astype(float) + 0.01
    return counts / counts.sum(axis=1, keepdims=True)


def main() -> None:
    a, b = (load(path) for path in sys.argv[1:3])
    genes = a.var_names.intersection(b.var_names)
    a, b = a[:, genes], b[:, genes]

    start = time.time()
    pa, pb = profiles(a), profiles(b)
    divergence = (pa * np.log(pa)).sum(axis=1, keepdims=True) - pa @ np.log(pb).T
    xa, xb = ((xy - xy.mean(axis=0)) / pitch(xy) for xy in (a.obsm["spatial"], b.obsm["spatial"]))
    wa, wb = ot.unif(len(xa)), ot.unif(len(xb))
    by_position = ot.emd(wa, wb, cdist(xa, xb), numItermax=10**7)
    plan, log = ot.gromov.fused_gromov_wasserstein(
        divergence,
        cdist(xa, xa),
        cdist(xb, xb),
        wa,
        wb,
        alpha=ALPHA,
        G0=by_position,
        max_iter=200,
        numItermaxEmd=10**7,
        log=True,
    )
    result = {
        "seconds": round(time.time() - start, 3),
        "iterations": len(log["loss"]) - 1,
        "objective_at_start": float(log["loss"][0]),
        "objective": float(log["fgw_dist"]),
        "peak_mb": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024,
    }
    if "label" in a.obs and "label" in b.obs:
        known = np.outer(a.obs["label"].notna(), b.obs["label"].notna())
        same = a.obs["label"].to_numpy(str)[:, None] == b.obs["label"].to_numpy(str)[None, :]
        for name, coupling in (("accuracy_at_start", by_position), ("accuracy", plan)):
            result[name] = round(float(coupling[same & known].sum() / coupling[known].sum()), 4)
    print(json.dumps(result))


if __name__ == "__main__":
    main()
