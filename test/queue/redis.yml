name: coppice-redis
channels:
  - conda-forge
  - nodefaults
dependencies:
  - redis-server
