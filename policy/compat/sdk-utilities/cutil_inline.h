// The checks that later releases of the SDK added to cutil.h.
#pragma once
#pragma GCC system_header
#if __has_include_next(<cutil_inline.h>)
#include_next <cutil_inline.h>
#else
#include <cutil.h>
#include <legacy_sample_parts.h>

#define cutilSafeCall(call) NVCC_SHIM_REQUIRE(call, #call)
#define cutilSafeCallNoSync(call) NVCC_SHIM_REQUIRE(call, #call)
#define cutilDrvSafeCall(call) NVCC_SHIM_REQUIRE(call, #call)
#define cutilDrvSafeCallNoSync(call) NVCC_SHIM_REQUIRE(call, #call)
#define cufftSafeCall(call) NVCC_SHIM_REQUIRE(call, #call)
#define cutilSafeThreadSync() cutilSafeCall(cudaDeviceSynchronize())
#define cutilCheckMsg(message) NVCC_SHIM_REQUIRE(cudaGetLastError(), message)
#define cutilCheckError(call) NVCC_SHIM_REQUIRE((call) != CUTTrue, #call)
#define cutilExit(argc, argv) exit(EXIT_SUCCESS)

inline cudaError_t cutilDeviceSynchronize() { return cudaDeviceSynchronize(); }
inline cudaError_t cutilDeviceReset() { return cudaDeviceReset(); }
inline int cutGetMaxGflopsDeviceId() { return nvcc_shim::fastest_device(); }
#endif
