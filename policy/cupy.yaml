# CuPy's build and its nvcc backend: C++17 for the CCCL of CUDA 13, and fitted targets.
#
# CuPy's cache of built objects does not know the toolkit's version: clear it when you change toolkits.
version: 1
extends: [cuda13-compat]

targets:
  # Its family targets, such as 100f, need CUDA 12.9.
  unsupported: migrate
