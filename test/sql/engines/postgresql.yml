name: coppice-postgresql
channels:
  - conda-forge
  - nodefaults
dependencies:
  - postgresql
