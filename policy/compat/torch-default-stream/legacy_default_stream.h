// Old extensions launch on the default stream, between operators that PyTorch runs on its current stream. The
// two do not wait for each other. So each such launch or copy waits for the current stream, which then waits
// for it. No work changes its stream. It follows ATen/core/TensorBody.h.
//
// Hidden functions under the runtime's symbols serve every file of the module, cured or not, and nothing
// outside it. They need none of CUDA's headers or libraries, which a module for the CPU lacks.
#pragma once
#pragma GCC system_header
#line 10 "legacy_default_stream.h"  // so that no message holds the path of this copy
#include <c10/core/Event.h>
#include <dlfcn.h>

#pragma GCC visibility push(hidden)
namespace legacy_stream {

using Stream = void*;
using Source = const void*;

struct Extent {
  unsigned x, y, z;
};

/// The start of a cudaLaunchConfig_t.
struct Launch {
  Extent grid, block;
  size_t shared;
  Stream stream;
};

inline void wait_for(c10::Stream earlier, c10::Stream later) {
  c10::Event event(c10::kCUDA);
  event.record(earlier);
  event.block(later);
}

template <class Work>
int in_order(Stream stream, Work work) {
  const bool is_default = reinterpret_cast<uintptr_t>(stream) <= 1;  // 1 is cudaStreamLegacy
  if (!is_default || !c10::impl::hasDeviceGuardImpl(c10::kCUDA)) return work();
  const auto* cuda = c10::impl::getDeviceGuardImpl(c10::kCUDA);
  if (cuda->deviceCount() == 0) return work();
  const c10::Stream current = cuda->getStream(cuda->getDevice());
  const c10::Stream standard = cuda->getDefaultStream(current.device());
  if (current == standard) return work();

  wait_for(current, standard);
  const int status = work();
  if (status == 0) wait_for(standard, current);
  return status;
}

/// The next one is that of the runtime which the module is linked with.
inline void* find(const char* symbol) {
  void* function = dlsym(RTLD_NEXT, symbol);
  TORCH_CHECK(function != nullptr, "no CUDA runtime with ", symbol, " is linked");
  return function;
}

#define LEGACY_IN_ORDER(name, symbol, parameters, arguments, stream)           \
  __attribute__((weak)) int name parameters __asm__(#symbol);                  \
  int name parameters {                                                        \
    static const auto real = reinterpret_cast<decltype(&name)>(find(#symbol)); \
    return in_order(stream, [&] { return real arguments; });                   \
  }

#define LEGACY_LAUNCH(name, symbol)                                                                        \
  LEGACY_IN_ORDER(name, symbol,                                                                            \
                  (Source kernel, Extent grid, Extent block, void** values, size_t shared, Stream stream), \
                  (kernel, grid, block, values, shared, stream), stream)

// Each of these has a twin that ends in Async, and takes a stream too.
#define LEGACY_LIST(...) __VA_ARGS__
#define LEGACY_TRANSFER(name, symbol, parameters, arguments)                            \
  LEGACY_IN_ORDER(name, symbol, parameters, arguments, nullptr)                         \
  LEGACY_IN_ORDER(name##_async, symbol##Async, (LEGACY_LIST parameters, Stream stream), \
                  (LEGACY_LIST arguments, stream), stream)

LEGACY_LAUNCH(launch, cudaLaunchKernel)
LEGACY_LAUNCH(launch_from_stub, __cudaLaunchKernel)
LEGACY_LAUNCH(launch_cooperative, cudaLaunchCooperativeKernel)
LEGACY_IN_ORDER(launch_configured, cudaLaunchKernelExC, (const Launch* how, Source kernel, void** values),
                (how, kernel, values), how != nullptr ? how->stream : nullptr)

LEGACY_TRANSFER(fill, cudaMemset, (void* to, int value, size_t size), (to, value, size))
LEGACY_TRANSFER(copy, cudaMemcpy, (void* to, Source from, size_t size, int kind), (to, from, size, kind))
LEGACY_TRANSFER(copy_rows, cudaMemcpy2D,
                (void* to, size_t to_pitch, Source from, size_t pitch, size_t width, size_t rows, int kind),
                (to, to_pitch, from, pitch, width, rows, kind))
LEGACY_TRANSFER(copy_to_symbol, cudaMemcpyToSymbol,
                (Source to, Source from, size_t size, size_t offset, int kind),
                (to, from, size, offset, kind))
LEGACY_TRANSFER(copy_from_symbol, cudaMemcpyFromSymbol,
                (void* to, Source from, size_t size, size_t offset, int kind), (to, from, size, offset, kind))

#undef LEGACY_TRANSFER
#undef LEGACY_LIST
#undef LEGACY_LAUNCH
#undef LEGACY_IN_ORDER

}  // namespace legacy_stream
#pragma GCC visibility pop
