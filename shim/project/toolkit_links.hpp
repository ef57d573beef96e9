#pragma once

#include <map>

#include "facts/toolkit.hpp"
#include "policy/policy.hpp"

namespace shim::project {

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

/// The text for kRootedProfile. It has nvcc read headers where they really are, since builds copy those
/// paths.
std::string rooted_profile(const Toolkit& toolkit);

}  // namespace shim::project
