#pragma once

#include "facts/toolkit.hpp"

namespace shim::gather {

/// Asks the toolkit, or remembers its answers for as long as its files, and a script's variables, stay the
/// same.
Toolkit probe_toolkit(const fs::path& nvcc);

}  // namespace shim::gather
