#pragma once

#include "gather/setup.hpp"

namespace shim::gather {

// Which mirror `run` and `env` use.

/// Where `run` and `env` keep theirs. Throws an Error if there is no such place.
fs::path mirrors_directory();

/// The layers that such a mirror records: none that only sets threads, memory or the like.
Layers lasting_layers(const Setup& setup);

/// Whether this user's `run` or `env` has made the mirror, in a release that keeps track of it. Root, who
/// installs from a user's tree, must write nothing there.
bool is_stable_mirror(const fs::path& mirror);

/// It depends only on the toolkit and those layers.
fs::path stable_mirror_path(const Setup& setup);

/// The link to the real nvcc stands for every layer that names a toolkit.
Setup without_toolkit_layers(Setup setup);
/// Whether a layer bears only on how a build goes, and not on what it makes.
bool is_tuning(const Layer& layer);
Setup without_tuning(Setup setup);

}  // namespace shim::gather
