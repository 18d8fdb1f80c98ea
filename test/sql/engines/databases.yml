name: coppice-databases
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - python-duckdb
  - psycopg
  - pytz
