"""Writes scipy.json: iLISI by its definition, and SciPy's tests of domains' shares."""

import json
from pathlib import Path

import numpy as np
from scipy import optimize, special, stats
from scipy.spatial import cKDTree

rng = np.random.default_rng(3)
sections = rng.integers(0, 3, 200)
points = (rng.normal(size=(200, 2)) + sections[:, None]).round(3)


def lisi(distances: np.ndarray, others: np.ndarray) -> float:
    rate = optimize.brentq(lambda r: stats.entropy(special.softmax(-r * distances)) - np.log(30), 0, 1e3)
    return float(1 / (np.bincount(sections[others], special.softmax(-rate * distances)) ** 2).sum())


scores = [lisi(d[1:], j[1:]) for d, j in zip(*cKDTree(points).query(points, 91), strict=True)]
spots = rng.integers(200, 3000, (6, 4))
angles = np.arcsin(np.sqrt(spots / spots.sum(axis=1, keepdims=True)))
fixture = {
    "Points": points.tolist(),
    "Sections": sections.tolist(),
    "ILISI": float(np.median(scores)),
    "Spots": spots.tolist(),
}
for name, test in (
    ("Welch", stats.ttest_ind(angles[3:], angles[:3], equal_var=False)),
    ("Paired", stats.ttest_rel(angles[3:], angles[:3])),
):
    fixture[name] = {
        "T": test.statistic.tolist(),
        "P": test.pvalue.tolist(),
        "Adjusted": stats.false_discovery_control(test.pvalue).tolist(),
    }
Path(__file__).with_name("scipy.json").write_text(json.dumps(fixture, separators=(",", ":")) + "\n")
