#pragma once

#include <map>

#include "toolkit/toolkit.hpp"

namespace shim {

/// The links that make a toolkit look as NVIDIA's installer lays it out: relative path -> target.
using Links = std::map<fs::path, fs::path>;

/// Everything but bin/nvcc.
Links toolkit_links(const Toolkit& toolkit);

/// Whether nvcc misses libraries in its own tree, as in NVIDIA's wheels, and so must take a mirror for its
/// root.
bool needs_mirror_as_root(const Toolkit& toolkit);

}  // namespace shim
