// THC's state, allocator, streams and checks, by those of c10.
#pragma once
#pragma GCC system_header
#include <ATen/Context.h>
#include <TH/THGeneral.h>
#include <TH/THHalf.h>
#include <c10/cuda/CUDACachingAllocator.h>
#include <c10/cuda/CUDAException.h>
#include <c10/cuda/CUDAStream.h>
#include <cuda.h>
#include <cuda_runtime.h>
#include <torch/csrc/api/include/torch/version.h>

/// PyTorch now keeps all of that itself.
struct THCState {};

namespace legacy_th {

/// The allocator must not be used before this.
inline void start_cuda() {
#if TORCH_VERSION_MAJOR * 100 + TORCH_VERSION_MINOR >= 206
  at::globalContext().lazyInitDevice(at::kCUDA);
#else
  at::globalContext().lazyInitCUDA();
#endif
}

struct State {};

/// With no GPU nothing is started, so a module that asks for the state as it loads can still be imported.
inline THCState* operator->*(bool has_gpu, State) {
  static THCState state;
  if (has_gpu) start_cuda();
  return &state;
}

inline void* allocate(size_t size) {
  start_cuda();
  return c10::cuda::CUDACachingAllocator::raw_alloc(size);
}

inline void release(void* memory) {
  if (memory != nullptr) c10::cuda::CUDACachingAllocator::raw_delete(memory);
}

inline void check_status(const char* file, int line, const char* library, int status) {
  if (status != 0) fail(file, line, library, " error %d", status);
}

}  // namespace legacy_th

// Members of at::Context. The first now returns nothing, and the second has gone.
#define lazyInitCUDA() hasCUDA()->*::legacy_th::State()
#define getTHCState() lazyInitCUDA()

// The state is not evaluated: it is often `extern THCState* state`, which PyTorch no longer defines.
#define LEGACY_THC_CALL(state, ...) (static_cast<void>(sizeof(state)), __VA_ARGS__)

#define THCudaMalloc(state, ...) LEGACY_THC_CALL(state, ::legacy_th::allocate(__VA_ARGS__))
#define THCudaFree(state, ...) LEGACY_THC_CALL(state, ::legacy_th::release(__VA_ARGS__))
#define THCState_getCurrentStream(state) LEGACY_THC_CALL(state, ::c10::cuda::getCurrentCUDAStream().stream())
#define THCState_getCurrentStreamOnDevice(state, device) \
  LEGACY_THC_CALL(state, ::c10::cuda::getCurrentCUDAStream(device).stream())
#define THCState_getNumDevices(state) LEGACY_THC_CALL(state, static_cast<int>(::c10::cuda::device_count()))

#ifndef THCudaCheck
#define THCudaCheck(...) C10_CUDA_CHECK((__VA_ARGS__))
#endif
#define THCudaCheckWarn(...) C10_CUDA_CHECK_WARN((__VA_ARGS__))
#define THCublasCheck(...) ::legacy_th::check_status(__FILE__, __LINE__, "cuBLAS", __VA_ARGS__)
#define THCusparseCheck(...) ::legacy_th::check_status(__FILE__, __LINE__, "cuSPARSE", __VA_ARGS__)
#define THCAssertSameGPU(condition) \
  if (!(condition)) THError("arguments are located on different GPUs")

template <class T>
C10_HOST_DEVICE inline T THCCeilDiv(T a, T b) {
  return (a + b - 1) / b;
}

template <class T>
C10_HOST_DEVICE inline T THCRoundUp(T a, T b) {
  return THCCeilDiv(a, b) * b;
}
