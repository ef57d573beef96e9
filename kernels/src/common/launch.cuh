#pragma once

#include <climits>

#include "common/arguments.hpp"

namespace fused::detail {

// Unlike <<<>>> with cudaGetLastError, this reports its own launch only, and not an error that the
// caller left pending.
template <typename... Params, typename... Args>
Status launch(void (*kernel)(Params...), std::int64_t blocks, dim3 block, cudaStream_t stream,
              const Args&... args) {
  FUSED_REQUIRE(blocks <= INT_MAX, "the shape needs more blocks than a grid holds");
  if (blocks == 0) return {};
  cudaLaunchConfig_t config{};
  config.gridDim = dim3(static_cast<unsigned>(blocks));
  config.blockDim = block;
  config.stream = stream;
  return to_status(cudaLaunchKernelEx(&config, kernel, args...));
}

}  // namespace fused::detail
