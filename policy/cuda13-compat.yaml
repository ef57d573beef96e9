# Code written for CUDA 12, on CUDA 13: C++17, the old header places and the old linkage.
version: 1

host:
  # Thrust, CUB and libcu++ moved to include/cccl, where only nvcc looks for them.
  cccl_headers: true

rules:
  # Thrust, CUB and libcu++ refuse older standards.
  - name: cccl-needs-cxx17
    when: {cuda: ">=13"}
    replace:
      -std=c++03: -std=c++17
      -std=c++0x: -std=c++17
      -std=c++11: -std=c++17
      -std=c++14: -std=c++17
      -std=gnu++11: -std=gnu++17
      -std=gnu++14: -std=gnu++17
      -Xcompiler -std=c++11: -Xcompiler -std=c++17
      -Xcompiler -std=c++14: -Xcompiler -std=c++17

  # Lets one file launch a kernel template that another file instantiates.
  - name: shared-template-stubs
    when: {cuda: ">=13", phase: compile, lacks: -static-global-template-stub}
    add: [-static-global-template-stub=false]

  # Lets a shared library export its kernels and device variables.
  - name: visible-device-entities
    when: {cuda: ">=13", phase: compile, lacks: -device-entity-has-hidden-visibility}
    add: [-device-entity-has-hidden-visibility=false]
