# Clang as the compiler of CUDA. docs/clang.md has the rest.
version: 1

cures:
  - name: clang-prelude
    summary: "The header of cuRAND that Clang includes in every CUDA file, on a toolkit without that library"
    when: {compiler: clang}
    tried_if: {not: {source: curand}}
    missing: [curand_mtgp32_kernel.h]
    example: "fatal error: 'curand_mtgp32_kernel.h' file not found"
    per_file: true
    note: "Clang includes {} in every CUDA file, and this one does not use cuRAND; leaving it out"
    port: |
      + nvcc-shim toolkit install 12.8 curand

advice:
  - topic: Host compiler and C library
    when: {compiler: clang, any: [{cuda: ">=12", clang: "<17"}, {cuda: ">=13", clang: "<22"}]}
    messages: ["error: "]
    example: "__clang_cuda_texture_intrinsics.h:696:13: error: no template named 'texture'"
    cause: "this Clang is too old for the toolkit's headers"
    step: "take Clang 17 or later for CUDA 12 and Clang 22 for CUDA 13, or name an older toolkit with `--toolkit`"

  - topic: Removed for good
    when: {compiler: clang}
    messages: ["Cannot select: intrinsic %llvm.nvvm.shfl", "Cannot select: intrinsic %llvm.nvvm.vote"]
    example: "fatal error: error in backend: Cannot select: intrinsic %llvm.nvvm.shfl.down.i32"
    cause: "from target 7.0 on there is no warp function without a mask, and the cure edits nvcc's intermediate files"
    step: "build it with nvcc, or call the twins that end in `_sync`"
