#pragma once

#include "toolkit/toolkit.hpp"

namespace shim {

/// The kinds of GPU that -arch=native would find now, ascending.
Gpus local_gpus(const Toolkit& toolkit);

}  // namespace shim
