name: coppice-onedal
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - scikit-learn-intelex
  - scikit-learn<1.8
