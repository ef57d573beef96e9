#pragma once

#include "gather/setup.hpp"

namespace shim::project {

/// Makes or updates a CUDA_HOME of links whose bin/nvcc is the shim, and returns its real path.
/// Safe to repeat and to race. Throws an Error for a directory that has other content.
fs::path make_mirror(const fs::path& directory, const gather::Setup& setup);

/// Where `run` and `env` keep theirs. Throws an Error if there is no such place.
fs::path mirrors_directory();

/// The layers that such a mirror records: none that only sets threads, memory or the like.
Layers lasting_layers(const gather::Setup& setup);

/// Makes one there, with the defines for host compilers. Unless it is given, its path depends only on the
/// toolkit and those layers.
fs::path make_stable_mirror(const gather::Setup& setup, fs::path mirror = {});

/// Keeps the other layers for one build, and returns the value for kTunedRecordVariable.
fs::path record_tuning(const fs::path& mirror, const gather::Setup& setup);

/// What a mirror has recorded, with no variable or flag laid over it. Throws an Error.
gather::Setup setup_of_mirror(const fs::path& mirror);

/// The mirror with the libraries that `command` may miss in the toolkit's own tree. It need not exist yet.
std::optional<fs::path> mirror_for_libraries(const gather::Setup& setup, const Command& command);

struct RunnableNvcc {
  fs::path path;
  bool needs_stable_mirror = false;
};

/// The real nvcc, or a link to it in a mirror where `command` asks for the root of a toolkit that lacks
/// libraries.
RunnableNvcc runnable_nvcc(const gather::Setup& setup, const Command& command = {});

}  // namespace shim::project
