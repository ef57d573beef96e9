// Neither type adds data, so a file with the cure and one without agree on the allocator's layout.
#pragma once
#pragma GCC system_header
#include <math.h>

#include <cub/config.cuh>
#include <cub/util_debug.cuh>
#include <map>
#include <mutex>
#include <set>
#if __has_include(<cuda/std/__host_stdlib/math.h>)
#include <cuda/std/__host_stdlib/math.h>
#endif

namespace nvcc_shim_std {

using namespace std;

struct mutex : std::mutex {
  void Lock() { lock(); }
  void Unlock() { unlock(); }
};

}  // namespace nvcc_shim_std

// All that it includes is above, so the macro reaches its own text alone.
#define std nvcc_shim_std
#include_next <cub/util_allocator.cuh>
#undef std

CUB_NAMESPACE_BEGIN
struct CachingDeviceAllocatorWithFlag : CachingDeviceAllocator {
  using CachingDeviceAllocator::CachingDeviceAllocator;
  CachingDeviceAllocatorWithFlag() = default;
  CachingDeviceAllocatorWithFlag(unsigned growth, unsigned least_bin, unsigned most_bin, size_t most_bytes,
                                 bool skips_cleanup, bool logs)
      : CachingDeviceAllocator(growth, least_bin, most_bin, most_bytes, skips_cleanup) {
    debug = logs;
  }
};
CUB_NAMESPACE_END

#define CachingDeviceAllocator CachingDeviceAllocatorWithFlag
