#pragma once

#include "gather/setup.hpp"

namespace shim::project {

/// Makes or updates a CUDA_HOME of links whose bin/nvcc is the shim, and returns its real path.
/// Safe to repeat and to race. Throws an Error for a directory that has other content.
fs::path make_mirror(const fs::path& directory, const gather::Setup& setup);

/// Makes one there, with the defines for host compilers. Unless it is given, its path depends only on the
/// toolkit and those layers.
fs::path make_stable_mirror(const gather::Setup& setup, fs::path mirror = {});

/// Shows in a mirror of `toolkit` the files that this has gained.
void add_new_links(const fs::path& mirror, const Toolkit& toolkit, const Policy& policy);

/// Keeps the other layers for one build, and returns the value for kTunedRecordVariable.
fs::path record_tuning(const fs::path& mirror, const gather::Setup& setup);

/// What a mirror has recorded, with no variable or flag laid over it. Throws an Error.
gather::Setup setup_of_mirror(const fs::path& mirror);

}  // namespace shim::project
