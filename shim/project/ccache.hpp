#pragma once

#include "gather/setup.hpp"
#include "project/compiler_cache.hpp"

namespace shim::project {

/// What stands for `argument` in a spelling that ccache cannot mistake.
Argument spell_for_ccache(const Argument& argument);

/// ccache's usual key is the output of `nvcc -E`, which shows the source as one target sees it. An edit or a
/// define that matters only to the host or to another target would get a stale object. Its depend mode hashes
/// the options and the files themselves. False if there is no room for the dependency file that this needs.
bool use_depend_mode(CompilerCache& cache, passes::Change& change, const passes::Rewrite& rewrite,
                     const Toolkit& toolkit);

/// For a ccache in front of the shim: it must ask the shim to preprocess, and must not answer from what a
/// compiler made without the shim or under another policy. Writes a file into `mirror`.
EnvironmentChanges variables_for_ccache(const fs::path& mirror, const gather::Setup& setup);

}  // namespace shim::project
