// __shfl and its kin, which the toolkit declares only for targets below 7.0.
#pragma once

// Clang declares them for every target.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 700 && !defined(__CLANG_CUDA_RUNTIME_WRAPPER_H__)

struct __half;
struct __half2;

namespace nvcc_shim {

// The register's name tells the edit of the PTX that this code was written for lock step.
static __device__ __forceinline__ unsigned present_lanes() {
  unsigned lanes;
  asm volatile("{ .reg .b32 nvcc_shim_lanes; activemask.b32 nvcc_shim_lanes; mov.b32 %0, nvcc_shim_lanes; }"
               : "=r"(lanes));
  return lanes;
}

/// The half types are matched exactly, since cuda_fp16.h may come later or never.
template <class T>
struct HalfType {};
template <>
struct HalfType<__half> {
  typedef __half type;
};
template <>
struct HalfType<__half2> {
  typedef __half2 type;
};

}  // namespace nvcc_shim

// As templates they give way to a project's own, such as the one for double that toolkits before 6.5 lacked.
#define NVCC_SHIM_SHUFFLE(name, Lane, Parameter, T, Result)                           \
  template <Parameter>                                                                \
  static __device__ __forceinline__ Result name(T value, Lane lane, int width = 32) { \
    return name##_sync(nvcc_shim::present_lanes(), value, lane, width);               \
  }
#define NVCC_SHIM_SHUFFLES(...)                         \
  NVCC_SHIM_SHUFFLE(__shfl, int, __VA_ARGS__)           \
  NVCC_SHIM_SHUFFLE(__shfl_up, unsigned, __VA_ARGS__)   \
  NVCC_SHIM_SHUFFLE(__shfl_down, unsigned, __VA_ARGS__) \
  NVCC_SHIM_SHUFFLE(__shfl_xor, int, __VA_ARGS__)
#define NVCC_SHIM_SHUFFLES_OF(T) NVCC_SHIM_SHUFFLES(class..., T, T)

NVCC_SHIM_SHUFFLES_OF(int)
NVCC_SHIM_SHUFFLES_OF(unsigned)
NVCC_SHIM_SHUFFLES_OF(long)
NVCC_SHIM_SHUFFLES_OF(unsigned long)
NVCC_SHIM_SHUFFLES_OF(long long)
NVCC_SHIM_SHUFFLES_OF(unsigned long long)
NVCC_SHIM_SHUFFLES_OF(float)
NVCC_SHIM_SHUFFLES_OF(double)
NVCC_SHIM_SHUFFLES(class Half, Half, typename nvcc_shim::HalfType<Half>::type)

#undef NVCC_SHIM_SHUFFLES_OF
#undef NVCC_SHIM_SHUFFLES
#undef NVCC_SHIM_SHUFFLE

#endif
