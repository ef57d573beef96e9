#pragma once

#include <sys/types.h>

#include "base/ancestor.hpp"

namespace shim::os {

/// None if it cannot be looked at.
std::optional<Ancestor> describe_ancestor(pid_t id);

/// What the stderr of a process leads to, as an Ancestor has it.
std::string errors_of(pid_t id);

/// Returns a time that the files written so far do not pass, and that all later ones do.
Duration mark_file_time();

}  // namespace shim::os
