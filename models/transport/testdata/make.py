"""Writes pot.json: random transport problems and the optimum that POT finds for each."""

import json
from pathlib import Path

import numpy as np
import ot

rng = np.random.default_rng(1)
problems = []
supply: np.ndarray
demand: np.ndarray
for case in range(24):
    rows, cols = (int(size) for size in rng.integers(1, 30 if case < 18 else 400, 2))
    if case % 3 == 0:  # an assignment, the most degenerate kind
        cols = rows
        supply, demand = np.ones(rows, int), np.ones(cols, int)
    else:
        mass = max(rows, cols) * (2 if case % 3 == 1 else 50)
        supply, demand = (1 + rng.multinomial(mass - n, np.full(n, 1 / n)) for n in (rows, cols))
    # Costs are distances between points on a grid; a small one makes many ties.
    first, second = (rng.integers(0, 3 if case % 2 else 1000, (n, 3)) for n in (rows, cols))
    cost = np.abs(first[:, None] - second[None]).sum(axis=2).astype(float)
    optimum = ot.emd2(supply.astype(float), demand.astype(float), cost, numItermax=10**7)
    lists = {"Supply": supply, "Demand": demand, "First": first, "Second": second}
    problems.append({name: v.tolist() for name, v in lists.items()} | {"Optimum": round(optimum)})
Path(__file__).with_name("pot.json").write_text(json.dumps(problems, separators=(",", ":")) + "\n")
