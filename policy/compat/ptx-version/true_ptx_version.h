/* For a kernel that is kept in lock step, the driver reports a ptxVersion of 60. CUB, Thrust and moderngpu
   choose their launch shapes by that number, and their kernels by __CUDA_ARCH__, so the two must agree. */

/* Clang's prelude for CUDA reads cuda_runtime.h too early for this, which is read again after it. */
#if !defined(__CLANG_CUDA_RUNTIME_WRAPPER_H__) || defined(__CLANG_CUDA_INTRINSICS_H__)
#pragma once
#pragma GCC system_header

#ifdef NVCC_SHIM_LISTS_ARCHITECTURES
#include <nvcc_shim_architectures.h>
#endif
#if defined(__CUDA_ARCH_LIST__) && !defined(NVCC_SHIM_ARCH)
#undef NVCC_SHIM_ARCH_LIST
#define NVCC_SHIM_ARCH_LIST __CUDA_ARCH_LIST__
#endif

#if defined(NVCC_SHIM_ARCH_LIST) && !defined(__CUDA_ARCH__)

#ifdef __cplusplus
extern "C++" template <class Kernel>
#define NVCC_SHIM_KERNEL Kernel
#else
#define NVCC_SHIM_KERNEL const void
#endif
__inline__ __attribute__((always_inline)) __host__ __device__ cudaError_t
nvcc_shim_function_attributes(struct cudaFuncAttributes* attributes, NVCC_SHIM_KERNEL* kernel) {
  const int shown[] = {NVCC_SHIM_ARCH_LIST}; /* in rising order; the GPU runs the last that it can */
  const int count = sizeof shown / sizeof *shown;
  const cudaError_t error = cudaFuncGetAttributes(attributes, (const void*)kernel);
  int i;
  if (error != cudaSuccess) return error;
  for (i = 0; i < count; ++i)
    if (shown[i] == attributes->ptxVersion * 10) return error;
#ifndef NVCC_SHIM_ARCH /* or else even a kernel that is not in lock step was shown another number */
  if (attributes->ptxVersion >= 70) return error;
#endif
  for (i = 0; i < count; ++i)
    if (shown[i] <= attributes->binaryVersion * 10) attributes->ptxVersion = shown[i] / 10;
  return error;
}
#undef NVCC_SHIM_KERNEL

#define cudaFuncGetAttributes nvcc_shim_function_attributes

#endif
#endif
