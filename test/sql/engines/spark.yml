name: coppice-spark
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pyspark
  - openjdk=21
