#pragma once

#include "facts/toolkit.hpp"

namespace shim::gather {

/// The PyTorch for CUDA that a build would import, found without starting Python: the one loaded in a process
/// above this, or else that of the Python environment of `program`, or of the shell's.
std::optional<InstalledTorch> find_torch(const std::string& program = {});

/// The targets that its extension builder takes in TORCH_CUDA_ARCH_LIST; none if that cannot be told.
Images targets_known_to(const InstalledTorch& torch);

}  // namespace shim::gather
