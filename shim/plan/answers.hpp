#pragma once

#include "passes/rewrite.hpp"

namespace shim::plan {

// Where a build reads what nvcc prints, and has to read something else.

/// For `nvcc --version` under a policy's report_version. Throws an Error, for any call, if that has another
/// major version than the toolkit.
std::optional<OutputEdit> edit_version_answer(const Call& call);

/// CMake reads two things from the verbose output of its identification compile. Where the shim has changed
/// them, it is shown the build's own:
///
/// - The targets. Up to 3.23 it stops unless they are the ones that it asked for, and later releases keep
///   them as the project's default.
/// - The linker driver, whose libstdc++ it then puts first in every link, also for a newer compiler's
///   objects.
std::optional<OutputEdit> edit_cmake_identification(const passes::Rewrite& rewrite);

}  // namespace shim::plan
