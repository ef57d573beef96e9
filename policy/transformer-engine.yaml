# NVIDIA TransformerEngine: PTX for the highest target only.
#
# `nvcc-shim targets --format nvte LIST` gives the value of NVTE_CUDA_ARCHS.
# To share a compiler cache, add `--set launcher=ccache`.
version: 1

targets:
  unsupported: migrate
  # CMake embeds PTX beside every cubin, though a newer GPU only ever compiles the highest.
  ptx: highest
