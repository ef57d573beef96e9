#pragma once

#include "base/format.hpp"
#include "os/files.hpp"

namespace shim::os {

/// Writes to stderr, with the program's name before each line.
void say(std::string_view message);
/// Writes to stdout. Throws an Error if that fails.
void print(std::string_view text);

/// Paints only if stdout is a terminal and NO_COLOR is not set.
Painter painter_for_stdout();

/// The terminal of stdin and stderr or, `despite_redirection`, that of the session. None for a process in the
/// background, which reading would stop.
Descriptor open_terminal(bool despite_redirection);
/// Whether the user answers yes.
bool confirm(const Descriptor& terminal, std::string_view question);

}  // namespace shim::os
