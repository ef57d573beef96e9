// What every operation shares.
//
// An operation is a function `Status op(const Args<T>&, cudaStream_t)`, where T is float, __half or
// __nv_bfloat16 and the arithmetic is fp32. It checks its arguments, queues its kernels on the stream
// and returns: it neither allocates nor waits, so it can be captured in a CUDA graph.
//
// Tensors are dense, row-major and on the current device, at any address that suits their element
// type. A pointer may be null only if it is marked optional or its tensor is empty. An output overlaps
// nothing else, except where its comment says "may be". Set an Args' members by name: new ones are
// added at the end, with a default that keeps the old behaviour.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>

namespace fused {

enum class Error {
  none,
  invalid_argument,  // Nothing was queued.
  cuda,
  cublas,
};

struct [[nodiscard]] Status {
  Error error = Error::none;
  const char* message = "ok";  // Lives as long as the program.

  [[nodiscard]] constexpr bool ok() const { return error == Error::none; }
};

// Scratch memory on the device, aligned to 16 bytes. Its contents do not matter, and it is in use
// until the operation has finished on its stream.
struct Workspace {
  void* data = nullptr;
  std::size_t bytes = 0;
};

// An array on the host that is read only during the call.
template <typename Item>
struct List {
  const Item* items = nullptr;
  std::size_t count = 0;

  [[nodiscard]] const Item* begin() const { return items; }
  [[nodiscard]] const Item* end() const { return items + count; }
};

}  // namespace fused
