#pragma once

#include <functional>
#include <span>

#include "base/effects.hpp"
#include "command/command.hpp"

namespace shim::inline command {

/// The path at which an options file with this text will be.
using OptionsFileWriter = std::function<std::string(const std::string& text)>;

/// The arguments whose words make up the line: an options file that no pass touched stands for its content,
/// and the content for one that was touched.
std::vector<const Argument*> arguments_to_spell(std::span<const Argument> arguments);

/// The call of `nvcc` that means `command`.
///
/// A variable or options file that no pass touched stays as it is. A touched variable moves onto the command
/// line and is unset. So does what a touched file held, except that long stretches go into new options files.
Invocation print_command(const std::string& nvcc, const Command& command, const OptionsFileWriter& write);

}  // namespace shim::inline command
