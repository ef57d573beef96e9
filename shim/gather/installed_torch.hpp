#pragma once

#include "facts/toolkit.hpp"

namespace shim::gather {

/// The PyTorch for CUDA that a build would import, found without starting Python: the one loaded in a process
/// above this, or else that of the Python environment of `program`, or of the shell's.
std::optional<InstalledTorch> find_torch(const std::string& program = {});

}  // namespace shim::gather
