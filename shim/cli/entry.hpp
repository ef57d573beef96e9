#pragma once

#include "base/text.hpp"

// The ways in which a call reaches the shim. Each ends as the compiler did, and returns only by an Error.

namespace shim::cli {

/// Through a link named nvcc, which may lie in a mirror.
[[noreturn]] void enter_as_nvcc(const Strings& words);

/// Through an exec that the preloaded library caught: `words` are the program's path and its whole argv.
[[noreturn]] void enter_caught(const Strings& words);

}  // namespace shim::cli
