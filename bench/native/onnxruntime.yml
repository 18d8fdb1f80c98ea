name: coppice-onnxruntime
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - numpy
  - onnx
  - onnxruntime=*=*cpu*
