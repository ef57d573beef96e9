// Checking arguments on the host, before anything is queued.
#pragma once

#include <cstdint>
#include <initializer_list>

#include "fused/core.hpp"

#define FUSED_REQUIRE(condition, message)                                                  \
  do {                                                                                     \
    if (!(condition)) return ::fused::Status{::fused::Error::invalid_argument, (message)}; \
  } while (false)

#define FUSED_TRY(call)                                                  \
  do {                                                                   \
    if (const ::fused::Status tried = (call); !tried.ok()) return tried; \
  } while (false)

// Instantiates an operation for the three element types.
#define FUSED_INSTANTIATE(operation, Args)                      \
  template Status operation(const Args<float>&, cudaStream_t);  \
  template Status operation(const Args<__half>&, cudaStream_t); \
  template Status operation(const Args<__nv_bfloat16>&, cudaStream_t)

namespace fused::detail {

// Columns are counted in int, with room to step past the end.
constexpr std::int64_t kMaxWidth = std::int64_t{1} << 30;
constexpr std::int64_t kMaxElements = std::int64_t{1} << 40;

constexpr std::int64_t ceil_div(std::int64_t a, std::int64_t b) { return (a + b - 1) / b; }

constexpr bool is_valid_width(std::int64_t width) { return width >= 1 && width <= kMaxWidth; }

// No extent is negative, and no product of extents can overflow.
inline bool is_valid_shape(std::initializer_list<std::int64_t> extents) {
  std::int64_t elements = 1;
  for (const std::int64_t extent : extents) {
    if (extent < 0 || extent > kMaxElements / elements) return false;
    if (extent > 0) elements *= extent;
  }
  return true;
}

// Each pointer suits an access of Lanes elements at once. Null does.
template <int Lanes, typename... T>
__host__ __device__ bool are_aligned(const T*... pointers) {
  return ((reinterpret_cast<std::uintptr_t>(pointers) % (Lanes * sizeof(T)) == 0) && ...);
}

inline Status check_workspace(const Workspace& workspace, std::size_t needed) {
  if (needed == 0) return {};
  FUSED_REQUIRE(workspace.data && workspace.bytes >= needed, "the workspace is missing or too small");
  FUSED_REQUIRE(are_aligned<16>(static_cast<const char*>(workspace.data)),
                "the workspace must be aligned to 16 bytes");
  return {};
}

inline Status to_status(cudaError_t error) {
  return error == cudaSuccess ? Status{} : Status{Error::cuda, cudaGetErrorString(error)};
}

}  // namespace fused::detail
