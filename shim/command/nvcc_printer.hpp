#pragma once

#include <functional>
#include <span>

#include "base/effects.hpp"
#include "command/command.hpp"

namespace shim::inline command {

/// The call of `nvcc` that means `command`.
///
/// A variable or options file that no pass touched stays as it is. A touched variable moves onto the command
/// line and is unset. So does what a touched file held, except that long stretches go into new options files.
Invocation print_command(const std::string& nvcc, const Command& command, const OptionsFileWriter& write);

}  // namespace shim::inline command
