#pragma once

#include <string>

namespace shim::cures {

/// Frees the global name `cuda`, which Thrust and CUB have taken since they rest on libcu++. In the
/// preprocessed `source`, that name becomes `nvcc_shim_cuda` wherever the toolkit's headers have it.
std::string rename_cuda_namespace(std::string_view source);

}  // namespace shim::cures
