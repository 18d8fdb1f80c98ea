name: coppice-scikit-learn
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - scikit-learn=1.8
  - imbalanced-learn
  - shap
