name: coppice-node-24
channels:
  - conda-forge
  - nodefaults
dependencies:
  - nodejs=24
