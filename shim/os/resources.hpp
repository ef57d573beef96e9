#pragma once

#include "base/resources.hpp"

namespace shim::os {

/// Reads /proc and /sys under `root`. NVCC_SHIM_CORES overrides the count of cores.
Resources measure_resources(const std::string& root = {});

}  // namespace shim::os
