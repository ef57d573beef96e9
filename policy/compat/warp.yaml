# Device code that was written for GPUs before 7.0. docs/textures.md says how these cures work.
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
    note: "from target 7.0 on there is no {} without a mask; using the threads that are present"
    after:
      maskless_shuffles.cuh: [cuda_runtime.h]
      true_ptx_version.cuh: [cuda_runtime.h]
    rules:
      - add: [-Wno-deprecated-declarations]
    actions: [warp-masks]
    details: "See [Textures and warps](textures.md#warps)."
    port: |
      - sum += __shfl_down(sum, distance);
      + sum += __shfl_down_sync(0xffffffff, sum, distance);  // the mask names the threads that take part
      - asm("vote.ballot.b32 %0, p;" : "=r"(voters));
      + asm("vote.sync.ballot.b32 %0, p, 0xffffffff;" : "=r"(voters));

  - name: lock-step
    summary: "Code that compiles, but relies on a warp's threads running in lock step; only when listed"
    when: {language: cuda}
    note: "keeping warps in lock step"
    needs: [warp-functions]
    actions: [lock-step]
    details: "See [Textures and warps](textures.md#warps)."
    port: |
      - partial[lane] += partial[lane + 16];
      + const float other = partial[lane + 16];
      + __syncwarp();
      + partial[lane] += other;
      + __syncwarp();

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
