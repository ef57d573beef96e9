# Device code that was written for GPUs before 7.0. docs/eras.md and docs/textures.md say how these cures work.
version: 1

cures:
  - name: warp-functions
    summary: "`__shfl`, `__ballot`, `__any` and `__all` without a mask; inline `shfl` and `vote` without `.sync`"
    when: {language: cuda}
    names: [__shfl, __shfl_up, __shfl_down, __shfl_xor, __ballot, __any, __all]
    messages:
      - "Instruction '{}' without '.sync'"
      - "function '{}' was declared deprecated (*_sync()"
    example: 'error: identifier "__shfl_down" is undefined'
    last_in: "12.9"
    shows_lock_step: true
    note: "from target 7.0 on there is no {} without a mask; using the threads that are present"
    after:
      maskless_shuffles.cuh: [cuda_runtime.h]
    needs: [ptx-version]
    rules:
      - add: [-Wno-deprecated-declarations]
    actions: [warp-masks]
    details: "See [Textures and warps](textures.md#warps)."
    port: |
      - sum += __shfl_down(sum, distance);
      + sum += __shfl_down_sync(0xffffffff, sum, distance);  // the mask names the threads that take part
      - asm("vote.ballot.b32 %0, p;" : "=r"(voters));
      + asm("vote.sync.ballot.b32 %0, p, 0xffffffff;" : "=r"(voters));

  # Before lock-step, which goes by what these two have shown.
  - name: pascal-architecture
    summary: "Code for lock step that needs more than its target had, or that would get newer instructions from Thrust or CUB"
    when: {language: cuda}
    tried_if: {word: "-DNVCC_SHIM_EDIT_lock_step*"}
    guess: true
    per_file: true
    names: [__dp4a, __dp2a_lo, __dp2a_hi, "__h[a-z]*", "atomic*_system", "atomic*_block"]
    messages: ["cannot be kept in lock step", "no instance of overloaded function 'atomicAdd'", "only supported for sm_60 and up"]
    example: "k.cu: error: its warps cannot be kept in lock step, since it has instructions of target 7.0 or later"
    note: "a file needs lock step, which it can have only as code for Pascal; showing it a __CUDA_ARCH__ of 610"
    needs: [old-architecture]
    actions: [show-pascal]
    port: |
      - NVCCFLAGS = -arch=sm_80
      + NVCCFLAGS = -arch=sm_61

  - name: old-architecture
    summary: "`__CUDA_ARCH__` and the limit on registers of a target below 7.0 that has been raised"
    when: {language: cuda}
    by_default: {warps: raised}
    note: "showing the source the architecture that the build named"
    before:
      old_architecture_begin.h: &toolkit [cuda_runtime.h, cuda_fp16.h, cuda_bf16.h, cooperative_groups.h, nv/target,
                                          thrust/system/cuda/detail/core/util.h]
      ptx_functions_begin.h: &ptx
        [cuda/__ptx/instructions/bfind.h, cuda/__ptx/instructions/exit.h, cuda/__ptx/instructions/get_sreg.h,
         cuda/__ptx/instructions/ld.h, cuda/__ptx/instructions/prmt.h, cuda/__ptx/instructions/shl.h,
         cuda/__ptx/instructions/shr.h, cuda/__ptx/instructions/st.h, cuda/__ptx/instructions/trap.h]
    after:
      old_architecture_end.h: *toolkit
      ptx_functions_end.h: *ptx
    needs: [ptx-version]
    actions: [show-named-architecture]
    details: "See [The project's era](eras.md#device-code)."
    port: |
      - #if __CUDA_ARCH__ == 350
      + #if __CUDA_ARCH__ >= 350

  - name: lock-step
    summary: "Code that compiles, but relies on a warp's threads running in lock step"
    when: {language: cuda}
    by_default: {warps: raised}
    whole_link: {any: [{has: -dc}, {has: -rdc true}]}
    messages: ["threads exchange values with no barrier"]
    example: "k.cu: error: threads exchange values with no barrier"
    note: "the build names no target, and a kernel relies on lock step, which that gave before CUDA 13; keeping it"
    needs: [warp-functions]
    actions: [lock-step]
    details: "See [The project's era](eras.md#device-code)."
    port: |
      - partial[lane] += partial[lane + 16];
      + const float other = partial[lane + 16];
      + __syncwarp();
      + partial[lane] += other;
      + __syncwarp();

  - name: ptx-version
    summary: "The `ptxVersion` of a kernel that is kept in lock step, which must agree with its `__CUDA_ARCH__`"
    by_default: {warps: raised, source: cudaFuncGetAttributes}
    note: "having cudaFuncGetAttributes report the architecture that a kernel was shown"
    after:
      true_ptx_version.h: [cuda_runtime.h]
    actions: [tell-architectures]
    port: |
      - const int items = attributes.ptxVersion >= 70 ? 8 : 4;
      + const int items = kItems;  // one constant for the host and the kernel

  - name: own-functions
    summary: "A project's own `atomicAdd(double*)`, `__shfl(double)` or half operators, which the toolkit now has too"
    when: {language: cuda}
    messages:
      - "function 'atomic*' has already been defined"
      - "function '__*' has already been defined"
      - "function 'operator*half*' has already been defined"
      - "function 'operator*bfloat16*' has already been defined"
      - "function '*' has already been defined (previous definition at line * of */cuda_*16.h"
      - "more than one instance of overloaded function 'atomic"
      - "more than one instance of overloaded function '__"
      - "more than one operator '*' matches these operands"
      - "cannot overload functions distinguished by return type alone"
    example: 'error: function "atomicAdd(double *, double)" has already been defined'
    note: "where the project and the toolkit have the same device function, preferring the project's"
    needs: [warp-functions]  # or a project's __shfl(double) would call itself for its two halves
    actions: [own-functions]
    details: "See [Textures and warps](textures.md#a-projects-own-functions)."
    port: |
      + #if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 600
        __device__ double atomicAdd(double* address, double value) { ... }
      + #endif
