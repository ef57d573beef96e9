// The numbers by which Thrust and CUB told compilers and passes apart.
#pragma once
#pragma GCC system_header

#ifdef __clang__
#define NVCC_SHIM_HOST_COMPILER 3
#else
#define NVCC_SHIM_HOST_COMPILER 2
#endif

#ifdef __CUDA_ARCH__
#define NVCC_SHIM_IS_DEVICE 1
#define NVCC_SHIM_IS_HOST 0
#else
#define NVCC_SHIM_IS_DEVICE 0
#define NVCC_SHIM_IS_HOST 1
#endif
