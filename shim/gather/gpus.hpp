#pragma once

#include "facts/toolkit.hpp"

namespace shim::gather {

/// The kinds of GPU that -arch=native would find now, ascending.
Gpus local_gpus(const Toolkit& toolkit);

/// That of the driver for Linux, for WSL or for Tegra.
bool has_gpu_device_file();

}  // namespace shim::gather
