#pragma once

#include "base/path.hpp"
#include "base/version.hpp"

namespace shim::gather {

struct InstalledTorch {
  fs::path directory;
  std::string release;  ///< such as 2.11.0
  Version cuda;         ///< that it was built with
};

/// The PyTorch for CUDA that a build would import, found without starting Python: the one loaded in a process
/// above this, or else that of the Python environment of `program`, or of the shell's.
std::optional<InstalledTorch> find_torch(const std::string& program = {});

}  // namespace shim::gather
