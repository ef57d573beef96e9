#pragma once

#include "base/text.hpp"

// Caught execs of anything but an installed compiler. `words` are the program's path and its whole argv.

namespace shim::cli {

/// The same call to the machine's own compiler, if it is a real compile or link by one that is not installed.
/// A query or a probe ends in an Error, as it would in a shell.
Strings with_installed_compiler(Strings words);

/// `ar`, or an `ld` that something other than a compiler of ours has started. It takes objects of one
/// meaning.
[[noreturn]] void enter_as_binder(const Strings& words);

}  // namespace shim::cli
