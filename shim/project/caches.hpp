#pragma once

#include "base/effects.hpp"
#include "facts/facts.hpp"

namespace shim::project {

// For a compiler cache in front of the shim. `key` stands for the policy and the toolkit.

/// For a ccache in front of the shim: it must ask the shim to preprocess, and must not answer from what a
/// compiler made without the shim or under another policy. Writes a file into `mirror`.
EnvironmentChanges variables_for_ccache(const fs::path& mirror, const std::string& key);

/// For an sccache in front of a host compiler, which can answer without running it.
EnvironmentChanges variables_for_sccache(const std::string& key);

/// DeepGEMM and CuPy compile kernels at run time, and keep them under keys that cannot see the policy. This
/// gives each policy that can change a kernel a directory of its own within theirs.
EnvironmentChanges variables_for_kernel_caches(const Facts& facts);

}  // namespace shim::project
