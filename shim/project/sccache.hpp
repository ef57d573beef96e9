#pragma once

#include "gather/setup.hpp"
#include "passes/rewrite.hpp"

namespace shim::project {

/// The warning for an sccache that must not get a compile: it is too old for CUDA, or has just broken down.
std::optional<std::string> reason_to_avoid_sccache(const fs::path& program, const Work& work);
/// sccache takes ten seconds to find that its storage is down, so the calls of the next minute are told.
void remember_breakdown(const fs::path& program);

/// sccache in front of the shim runs the steps of `nvcc --dryrun` itself, and drops all else that the shim
/// prints. With no `run` to take the warnings, one of those steps has to print them. Throws an Error for a
/// cure that those steps would miss.
passes::Change warn_through_sccache(const passes::Rewrite& rewrite, const gather::Setup& setup);

/// For an sccache in front of a host compiler, which can answer without running it.
EnvironmentChanges variables_for_sccache(const gather::Setup& setup);

}  // namespace shim::project
