"""Writes mixture.json: synthetic points, and what mclust and scikit-learn make of them."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
from sklearn.cluster import KMeans
from sklearn.mixture import GaussianMixture

K = 4
MCLUST = f"""
suppressMessages(library(mclust))
x <- as.matrix(read.table(file("stdin")))
fit <- Mclust(x, G = {K}, modelNames = "EEE", verbose = FALSE, control = emControl(tol = 1e-9))
cat(format(fit$loglik, digits = 12), fit$classification, hclass(hc(x, "VVV", use = "SVD"), {K}))
"""

rng = np.random.default_rng(1)
truth = rng.choice(K, 300, p=[0.4, 0.3, 0.2, 0.1])
x = (1.6 * rng.normal(size=(K, 8))[truth] + rng.normal(size=(300, 8))) @ rng.normal(size=(8, 8))
x = (x + 20).round(2)

printed = subprocess.run(
    [Path(sys.executable).with_name("Rscript"), "-e", MCLUST],
    input="\n".join(" ".join(map(str, row)) for row in x),
    text=True,
    capture_output=True,
    check=True,
).stdout.split()
mclust, hierarchy = np.array(printed[1:], dtype=int).reshape(2, -1) - 1
tied = GaussianMixture(K, covariance_type="tied", tol=1e-9, n_init=30, random_state=0).fit(x)
fixture = {
    "X": x.ravel().tolist(),
    "Hierarchy": hierarchy.tolist(),
    "Mclust": mclust.tolist(),
    "MclustLogLikelihood": float(printed[0]),
    "Tied": tied.predict(x).tolist(),
    "TiedLogLikelihood": tied.score(x) * len(x),
    "TiedCertainty": tied.predict_proba(x).max(axis=1).round(4).tolist(),
    "KMeans": KMeans(K, n_init=50, random_state=0).fit_predict(x).tolist(),
}
Path(__file__).with_name("mixture.json").write_text(json.dumps(fixture, separators=(",", ":")))
