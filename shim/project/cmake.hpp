#pragma once

#include "gather/setup.hpp"
#include "project/build_command.hpp"

// A tree that was configured under `run` is often built without it. Three things stay in it: the mirror's
// nvcc, a launcher that brings host compiles to the shim, and, where the policy needs it, a toolchain file
// that shows the defines to tools such as clangd and has CMake watch the policy's files.

namespace shim::project {

/// Writes the launcher and the toolchain file into a mirror of `run` or `env`. Throws an Error.
void write_files_for_cmake(const fs::path& mirror, const gather::Setup& setup);
/// Leads a new tree to them, unless the user or the project has its own.
EnvironmentChanges variables_for_cmake(const fs::path& mirror, const gather::Setup& setup,
                                       const BuildCommand& build, bool catches_compilers);

/// For the end of PATH, which find_path and find_library search after a project's hints. They look for
/// Thrust, CUB and NVTX in the toolkit itself, and not in the mirror.
std::vector<fs::path> old_places_for_cmake(const fs::path& mirror, const gather::Setup& setup);
bool is_old_place_for_cmake(std::string_view directory);

/// For a configure probe: the files from which the tree can get its mirror back.
PlannedFiles backup_for_cmake(const fs::path& mirror, const fs::path& tree);
/// Where the trees of a build would have those.
std::vector<fs::path> backups_of_cmake_trees(const BuildCommand& build);
/// For a tree that was configured with another toolkit, also where nothing needs compiling; or empty.
std::string warning_of_kept_toolkit(const BuildCommand& build, const Toolkit& chosen);

}  // namespace shim::project
