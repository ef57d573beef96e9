#pragma once

#include "base/effects.hpp"
#include "facts/toolkit.hpp"

// Finds the real nvcc, and never a shim or anything else that could lead back to one for ever.

namespace shim::gather {

/// In a mirror: the link to the nvcc that it stands for.
inline constexpr const char* kMirroredNvcc = ".nvcc-shim/nvcc";
/// Beside it, where that is a script: the link to the nvcc that the script ran when the mirror was made.
inline constexpr const char* kWrappedNvcc = ".nvcc-shim/wrapped-nvcc";

/// The real nvcc that `toolkit` names: a root, a mirror, an nvcc, or a release such as 12.8 or 13. `origin`
/// is for the Error.
fs::path find_named_nvcc(const fs::path& toolkit, const std::string& origin);
/// The first on PATH, else that of CUDA_HOME, CUDA_PATH or a usual place. Throws an Error if there is none.
fs::path find_nvcc();

/// Each toolkit that answers, once: those on PATH first, then those of CUDA_HOME, Python and conda
/// environments and the usual places.
std::vector<Toolkit> installed_toolkits();

/// Whether a program is any copy or release of the shim.
bool is_shim(const fs::path& program);
/// Whether an nvcc is a script or other stand-in, and not NVIDIA's program beside its profile.
bool is_wrapper(const fs::path& nvcc);

/// A wrapper may run whatever `nvcc` is on PATH. This tells that shim which wrappers not to run again.
EnvironmentChanges guard_against_loop(const fs::path& wrapper);
/// Whether this process was started through a wrapper that a shim started.
bool is_inside_wrapper();

}  // namespace shim::gather
