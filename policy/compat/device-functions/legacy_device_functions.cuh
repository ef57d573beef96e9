// The device functions of CUDA 1, which were other names for intrinsics.

/* Clang's prelude for CUDA reads cuda_runtime.h too early for this, which is read again after it. */
#if !defined(__CLANG_CUDA_RUNTIME_WRAPPER_H__) || defined(__CLANG_CUDA_INTRINSICS_H__)
#pragma once
#pragma GCC system_header

#ifdef __CUDACC__
#define NVCC_SHIM_DEVICE static __inline__ __device__

NVCC_SHIM_DEVICE int float_as_int(float x) { return __float_as_int(x); }
NVCC_SHIM_DEVICE unsigned float_as_uint(float x) { return __float_as_uint(x); }
NVCC_SHIM_DEVICE float int_as_float(int x) { return __int_as_float(x); }
NVCC_SHIM_DEVICE float uint_as_float(unsigned x) { return __uint_as_float(x); }
NVCC_SHIM_DEVICE float saturate(float x) { return __saturatef(x); }
NVCC_SHIM_DEVICE void syncthreads() { __syncthreads(); }
NVCC_SHIM_DEVICE int mul24(int x, int y) { return __mul24(x, y); }
NVCC_SHIM_DEVICE unsigned umul24(unsigned x, unsigned y) { return __umul24(x, y); }

// One unsigned factor makes the product unsigned.
#define NVCC_SHIM_HIGH_PRODUCT(name, type, for_signed, for_unsigned)                                   \
  NVCC_SHIM_DEVICE type name(type x, type y) { return for_signed(x, y); }                              \
  NVCC_SHIM_DEVICE unsigned type name(unsigned type x, unsigned type y) { return for_unsigned(x, y); } \
  NVCC_SHIM_DEVICE unsigned type name(type x, unsigned type y) { return for_unsigned(x, y); }          \
  NVCC_SHIM_DEVICE unsigned type name(unsigned type x, type y) { return for_unsigned(x, y); }
NVCC_SHIM_HIGH_PRODUCT(mulhi, int, __mulhi, __umulhi)
NVCC_SHIM_HIGH_PRODUCT(mul64hi, long long, __mul64hi, __umul64hi)

#define NVCC_SHIM_ROUNDED(to, name, from, usual)                 \
  NVCC_SHIM_DEVICE to name(from x, cudaRoundMode mode = usual) { \
    switch (mode) {                                              \
      case cudaRoundNearest: return __##name##_rn(x);            \
      case cudaRoundPosInf: return __##name##_ru(x);             \
      case cudaRoundMinInf: return __##name##_rd(x);             \
      default: return __##name##_rz(x);                          \
    }                                                            \
  }
NVCC_SHIM_ROUNDED(int, float2int, float, cudaRoundZero)
NVCC_SHIM_ROUNDED(unsigned, float2uint, float, cudaRoundZero)
NVCC_SHIM_ROUNDED(float, int2float, int, cudaRoundNearest)
NVCC_SHIM_ROUNDED(float, uint2float, unsigned, cudaRoundNearest)

#undef NVCC_SHIM_ROUNDED
#undef NVCC_SHIM_HIGH_PRODUCT
#undef NVCC_SHIM_DEVICE
#endif
#endif
