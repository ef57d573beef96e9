#pragma once

#include "launch/plan.hpp"

namespace shim {

/// If the call is CMake's identification compile and its targets were changed, runs it and returns the exit
/// status.
///
/// CMake reads the targets out of that compile's verbose output. Up to 3.23 it stops unless they are the
/// ones that it asked for, and later releases keep them as the project's default. So it is shown the build's
/// own.
std::optional<int> answer_cmake_identification(const Plan& plan);

}  // namespace shim
