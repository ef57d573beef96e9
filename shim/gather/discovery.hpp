#pragma once

#include "base/effects.hpp"
#include "base/error.hpp"
#include "facts/toolkit.hpp"

// Finds the real nvcc, and never a shim or anything else that could lead back to one for ever.

namespace shim::gather {

/// In a mirror: the link to the nvcc that it stands for.
inline constexpr const char* kMirroredNvcc = ".nvcc-shim/nvcc";
/// Stands for the nvcc of `toolkit: none`, with which a build has only HIP and host code.
inline constexpr const char* kNoNvcc = "/dev/null";
/// Beside it, where that is a script: the link to the nvcc that the script ran when the mirror was made.
inline constexpr const char* kWrappedNvcc = ".nvcc-shim/wrapped-nvcc";

/// In a prefix of the store: what it is made of, and the driver of a GCC.
inline constexpr const char* kLockFile = "nvcc-shim.lock";
inline constexpr const char* kStoredCompiler = "for-nvcc/g++";

/// A search, for any toolkit or for a release, has found none.
struct NoToolkit : Error {
  explicit NoToolkit(const std::string& message) : Error(message, kNotFound) {}
};

/// The real nvcc that `toolkit` names: a root, a mirror, an nvcc, or a release such as 12.8 or 13. `origin`
/// is for the Error.
fs::path find_named_nvcc(const fs::path& toolkit, const std::string& origin);
/// The first on PATH, else that of CUDA_HOME, CUDA_PATH, a usual place or the store. Throws NoToolkit.
fs::path find_nvcc();

/// Each toolkit that answers, once: those on PATH first, then those of CUDA_HOME, Python and conda
/// environments, the usual places and the store.
std::vector<Toolkit> installed_toolkits();

/// Where the shim installs toolkits, which store/store.hpp describes. Empty for a user with no home.
fs::path store_directory();
/// The prefixes of a kind, "cuda" or "gcc", in a store or else in the user's. The newest come first.
std::vector<fs::path> stored(std::string_view kind, const fs::path& store = {});

/// Whether a program is any copy or release of the shim.
bool is_shim(const fs::path& program);
/// Whether an nvcc is a script or other stand-in, and not NVIDIA's program beside its profile.
bool is_wrapper(const fs::path& nvcc);

/// A wrapper may run whatever `nvcc` is on PATH. This tells that shim which wrappers not to run again.
EnvironmentChanges guard_against_loop(const fs::path& wrapper);
/// Whether this process was started through a wrapper that a shim started.
bool is_inside_wrapper();

}  // namespace shim::gather
