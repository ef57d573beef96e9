#pragma once

#include "base/format.hpp"

namespace shim::os {

/// Writes to stderr, with the program's name before each line.
void say(std::string_view message);
/// Writes to stdout. Throws an Error if that fails.
void print(std::string_view text);

/// Paints only if stdout is a terminal and NO_COLOR is not set.
Painter painter_for_stdout();

}  // namespace shim::os
