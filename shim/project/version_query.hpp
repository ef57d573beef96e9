#pragma once

#include "gather/setup.hpp"
#include "passes/rewrite.hpp"

namespace shim::project {

/// For `nvcc --version` under a policy's report_version. Throws an Error, for any call, if that has another
/// major version than the toolkit.
std::optional<OutputEdit> edit_version_answer(const passes::Rewrite& rewrite, const gather::Setup& setup);

}  // namespace shim::project
