#pragma once

#include "store/order.hpp"
#include "targets/support.hpp"

// Which releases of CUDA suit a build, where there is no toolkit to ask.

namespace shim::store {

struct Needs {
  std::optional<Version> torch = {};   ///< the CUDA that PyTorch was built with
  Gpus named = {};                     ///< by targets.only; a toolkit that serves none of them is of no use
  Gpus others = {};                    ///< of this machine, or of the policy's other lists
  std::optional<Version> driver = {};  ///< the newest CUDA that it runs
};

/// Those that meet the most of the needs, in their order. None if PyTorch, or all named GPUs, cannot be
/// served.
std::optional<Releases> releases_for(const Needs& needs);

/// Whether a toolkit has any code that the GPU loads.
bool serves(const Support& support, Gpu gpu);

}  // namespace shim::store
