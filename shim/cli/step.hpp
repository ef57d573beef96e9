#pragma once

#include "base/effects.hpp"

namespace shim::cli {

/// The way in for one of nvcc's steps. Ends as the step did.
[[noreturn]] void enter_step(const Invocation& step);

}  // namespace shim::cli
