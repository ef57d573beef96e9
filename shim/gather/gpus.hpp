#pragma once

#include "facts/toolkit.hpp"

namespace shim::gather {

/// The kinds of GPU that -arch=native would find now, ascending.
Gpus local_gpus(const Toolkit& toolkit);

}  // namespace shim::gather
