#pragma once

#include "gather/setup.hpp"
#include "passes/rewrite.hpp"

// What the tools that drive a build need of a single call. The plan asks here.

namespace shim::project {

/// Makes the changes that depend on who calls, after those of the policy.
void amend_for_clients(passes::Rewrite& rewrite, const gather::Setup& setup);

/// What they have to read differently in the call's output. Adds to `files` what the call leaves for them.
std::vector<OutputEdit> plan_for_clients(const passes::Rewrite& rewrite, const gather::Setup& setup,
                                         PlannedFiles& files);

}  // namespace shim::project
