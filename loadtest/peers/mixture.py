"""mixture.py FILE COLUMNS COMPONENTS STARTS: times scikit-learn's and mclust's mixtures.

FILE holds float32 rows. mclust has one start, and scikit-learn STARTS.
"""

import json
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
from sklearn.mixture import GaussianMixture

MCLUST = """
suppressMessages(library(mclust))
args <- commandArgs(TRUE)
x <- readBin(args[1], "double", file.size(args[1]) / 4, size = 4)
x <- matrix(x, ncol = as.integer(args[2]), byrow = TRUE)
set.seed(1)
time <- system.time(fit <- Mclust(x, G = as.integer(args[3]), modelNames = "EEE", verbose = FALSE))
cat(time[["elapsed"]], fit$loglik / nrow(x))
"""

columns, components, starts = map(int, sys.argv[2:])
x = np.fromfile(sys.argv[1], "<f4").reshape(-1, columns).astype(float)
start = time.perf_counter()
tied = GaussianMixture(components, covariance_type="tied", n_init=starts, random_state=1)
tied.fit_predict(x)
figures = {"sklearn": time.perf_counter() - start, "sklearn-likelihood": tied.score(x)}

rscript = Path(sys.executable).with_name("Rscript")
printed = subprocess.check_output([rscript, "-e", MCLUST, *sys.argv[1:4]])
figures["mclust"], figures["mclust-likelihood"] = map(float, printed.split())
print(json.dumps(figures))
