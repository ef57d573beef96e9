# NVIDIA TransformerEngine: PTX for the highest target only.
#
# `nvcc-shim targets --format nvte LIST` gives the value of NVTE_CUDA_ARCHS.
# To share a compiler cache, add `--set launcher=ccache`.
version: 1

targets:
  # It embeds no PTX by itself. Files that it builds for `a` and `f` targets can have none for later GPUs, and a
  # warning says so.
  ptx: highest
