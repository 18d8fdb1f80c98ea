name: coppice-node-22-11
channels:
  - conda-forge
  - nodefaults
dependencies:
  - nodejs=22.11
