// nvcc includes cuda_runtime.h before all else, so the whole file sees the architecture that the build named.
#pragma GCC system_header

// Clang's own prelude reads that header too, and then restores the macro; so it is read again afterwards.
#if defined(__CUDACC__) && defined(NVCC_SHIM_ARCH) && !defined(NVCC_SHIM_SHOWS_ARCH) && \
    (!defined(__CLANG_CUDA_RUNTIME_WRAPPER_H__) || defined(__CLANG_CUDA_INTRINSICS_H__))
#define NVCC_SHIM_SHOWS_ARCH
#include <nvcc_shim_architectures.h>
#undef __CUDA_ARCH_LIST__
#define __CUDA_ARCH_LIST__ NVCC_SHIM_ARCH_LIST

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ > NVCC_SHIM_ARCH
#undef __CUDA_ARCH__
#define __CUDA_ARCH__ NVCC_SHIM_ARCH
#endif
#endif

// Thrust and CUB need all that the toolkit's own headers declare for 3.5.
#pragma push_macro("__CUDA_ARCH__")
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 350
#undef __CUDA_ARCH__
#define __CUDA_ARCH__ 350
#endif
