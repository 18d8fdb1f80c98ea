name: coppice-node-22
channels:
  - conda-forge
  - nodefaults
dependencies:
  - nodejs=22
