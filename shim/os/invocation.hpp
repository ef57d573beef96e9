#pragma once

#include "base/effects.hpp"
#include "base/error.hpp"

namespace shim::os {

/// The file that would run, by the PATH that it would get. A name with a slash is taken as it is.
std::optional<fs::path> find_program_for(const Invocation& invocation);

/// With the exit status that a shell gives for that `errno`.
Error cannot_run(const Invocation& invocation, int reason);

/// Becomes the program; a bare name is looked up on PATH. Throws an Error if that fails.
[[noreturn]] void exec(const Invocation& invocation);

/// Ends this process as a child ended: by the same signal, or with the same status.
[[noreturn]] void exit_like(int wait_status);

}  // namespace shim::os
