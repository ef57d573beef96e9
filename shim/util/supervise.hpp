#pragma once

#include <functional>

#include "util/process.hpp"

namespace shim {

/// Runs a program as if it stood in this process's place, and returns its wait status.
/// Signals sent to this process are passed on, and `tick` is called a few times a second meanwhile.
int supervise(const Invocation& invocation, const std::function<void()>& tick);

}  // namespace shim
