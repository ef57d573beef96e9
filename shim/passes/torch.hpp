#pragma once

#include "command/command.hpp"

namespace shim::passes {

/// Whether PyTorch's extension builder has made the command.
bool is_for_extension(const Command& command);

}  // namespace shim::passes
