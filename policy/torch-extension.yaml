# A PyTorch extension, built ahead of time or by JIT: C++17, and the ways of CUDA 12.
version: 1
extends: [cuda13-compat]

targets:
  # The usual fallback where there is no GPU, 7.0+PTX, is too old for CUDA 13.
  unsupported: migrate

# A distro's PyTorch includes the system's glog, which from 0.7 on refuses to compile without it.
defines: [GLOG_USE_GLOG_EXPORT]

rules:
  # PyTorch's headers need C++17 on every toolkit, and it adds no -std where the extension has one.
  - name: torch-needs-cxx17
    replace:
      -std=c++11: -std=c++17
      -std=c++14: -std=c++17
