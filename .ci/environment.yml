# The linters, and the Python that tests open our files with.
channels: [conda-forge]
dependencies:
  - golangci-lint=2.12
  - shellcheck=0.11
  - ruff=0.16
  - mypy=2.3
  - python=3.11
  - scanpy=1.11
  - anndata=0.12
  - python-igraph
