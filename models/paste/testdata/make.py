"""Writes pot.json: a small pair of sections, and what POT makes of PASTE's problems on it."""

import json
from pathlib import Path

import numpy as np
import ot
from scipy.spatial.distance import cdist

ALPHA, OVERLAP = 0.1, 0.8
rng = np.random.default_rng(2)
slopes = rng.normal(size=(3, 12))


def section(columns: int, rows: int) -> tuple[np.ndarray, np.ndarray]:
    """A jittered square lattice, with counts that vary smoothly over it."""
    xy = np.indices((columns, rows)).reshape(2, -1).T + rng.normal(0, 0.02, (columns * rows, 2))
    trends = np.column_stack([xy[:, 0] / 8, np.sin(xy[:, 1] / 2), np.cos(xy.sum(axis=1) / 3)])
    return xy.round(3), np.asarray(rng.poisson(2 * np.exp(trends @ slopes / 2)))


def in_pitches(xy: np.ndarray) -> np.ndarray:
    return (xy - xy.mean(axis=0)) / np.median(np.sort(cdist(xy, xy))[:, 1])


(xy_a, counts_a), (xy_b, counts_b) = section(14, 11), section(13, 11)
pa, pb = ((c + 0.01) / (c + 0.01).sum(axis=1, keepdims=True) for c in (counts_a, counts_b))
cost = (pa * np.log(pa)).sum(axis=1, keepdims=True) - pa @ np.log(pb).T
a, b = in_pitches(xy_a), in_pitches(xy_b)
da, db, wa, wb = cdist(a, a), cdist(b, b), ot.unif(len(a)), ot.unif(len(b))
whole = ot.gromov.fused_gromov_wasserstein2(cost, da, db, wa, wb, alpha=ALPHA, G0=ot.emd(wa, wb, cdist(a, b)))
start = ot.partial.partial_wasserstein(wa, wb, cdist(a, b), m=OVERLAP)
part = ot.gromov.partial_fused_gromov_wasserstein2(cost, da, db, wa, wb, m=OVERLAP, alpha=ALPHA, G0=start)
fixture = {
    "Positions": [xy_a.tolist(), xy_b.tolist()],
    "Counts": [counts_a.tolist(), counts_b.tolist()],
    "Divergences": cost[0].round(6).tolist(),
    "Whole": float(whole),
    "Partial": float(part),
}
Path(__file__).with_name("pot.json").write_text(json.dumps(fixture, separators=(",", ":")) + "\n")
