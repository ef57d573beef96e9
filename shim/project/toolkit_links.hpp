#pragma once

#include <map>

#include "facts/toolkit.hpp"
#include "policy/policy.hpp"

namespace shim::project {

/// In the mirror of a toolkit that `needs_mirror_as_root`: the real nvcc, which takes the directory above the
/// path that it was started by for its root.
inline constexpr const char* kRootedNvcc = "stock/nvcc";
inline constexpr const char* kRootedProfile = "stock/nvcc.profile";

/// The links that make a toolkit look as NVIDIA's installer lays it out: relative path -> target.
using Links = std::map<fs::path, fs::path>;

/// Everything but bin/nvcc.
Links toolkit_links(const Toolkit& toolkit, const Policy& policy);

/// Where CUDA 13 keeps Thrust, CUB and libcu++, which only nvcc searches by itself.
std::optional<fs::path> moved_cccl(const Toolkit& toolkit);
/// Where NVTX's headers are, in a toolkit that no longer has them at the top.
std::optional<fs::path> moved_nvtx(const Toolkit& toolkit);
/// Whether a build that looks for those at their old places is to find them.
bool shows_old_places(const Policy& policy);

/// Where the toolkit's libraries really are.
fs::path library_directory(const Toolkit& toolkit);

/// The text for kRootedProfile. It has nvcc read headers where they really are, since builds copy those
/// paths.
std::string rooted_profile(const Toolkit& toolkit);

/// Whether nvcc misses libraries in its own tree, as in NVIDIA's wheels, and so must take a mirror for its
/// root.
bool needs_mirror_as_root(const Toolkit& toolkit);
/// Whether this very command would feel that lack.
bool misses_libraries(const Command& command, const Toolkit& toolkit);

}  // namespace shim::project
