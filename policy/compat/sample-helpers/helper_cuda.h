// Checks of a status, and the choice of a GPU. Here and in its kin, a project's own copy comes first.
#pragma once
#pragma GCC system_header
#if __has_include_next(<helper_cuda.h>)
#include_next <helper_cuda.h>
#else
#include <helper_string.h>
#include <stdint.h>

#include "legacy_sample_parts.h"

#ifndef MAX
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#endif

#define checkCudaErrors(call) NVCC_SHIM_REQUIRE(call, #call)
#define getLastCudaError(message) NVCC_SHIM_REQUIRE(cudaGetLastError(), message)

template <class Status>
const char* _cudaGetErrorEnum(Status status) {
  return nvcc_shim::name_of(status);
}

inline int _ConvertSMVer2Cores(int major, int minor) {
  return nvcc_shim::cores_per_multiprocessor(major, minor);
}
inline int gpuGetMaxGflopsDeviceId() { return nvcc_shim::fastest_device(); }

/// Negative if that device cannot be used.
inline int gpuDeviceInit(int device) {
  int count = 0;
  checkCudaErrors(cudaGetDeviceCount(&count));
  if (device < 0) device = 0;
  if (device >= count ||
      nvcc_shim::device_attribute(cudaDevAttrComputeMode, device) == cudaComputeModeProhibited) {
    fprintf(stderr, "GPU %d is absent or closed to programs\n", device);
    return device >= count ? -device : -1;
  }
  checkCudaErrors(cudaSetDevice(device));
  return device;
}

inline int findCudaDevice(int argc, const char** argv) {
  const char* const asked = nvcc_shim::option_named(argc, argv, "device");
  const int device = asked ? atoi(asked) : gpuGetMaxGflopsDeviceId();
  cudaDeviceProp properties;
  checkCudaErrors(cudaSetDevice(device));
  checkCudaErrors(cudaGetDeviceProperties(&properties, device));
  printf("GPU Device %d: \"%s\" with compute capability %d.%d\n\n", device, properties.name, properties.major,
         properties.minor);
  return device;
}

inline bool checkCudaCapabilities(int least_major, int least_minor) {
  int device = 0;
  checkCudaErrors(cudaGetDevice(&device));
  const int major = nvcc_shim::device_attribute(cudaDevAttrComputeCapabilityMajor, device);
  return major != least_major
             ? major > least_major
             : nvcc_shim::device_attribute(cudaDevAttrComputeCapabilityMinor, device) >= least_minor;
}
#endif
