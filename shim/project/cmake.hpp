#pragma once

#include "gather/setup.hpp"
#include "passes/rewrite.hpp"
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
PlannedFiles backup_for_cmake(const fs::path& mirror);
/// Where the trees of a build would have those.
std::vector<fs::path> backups_of_cmake_trees(const BuildCommand& build);
/// For a tree that was configured with another toolkit, also where nothing needs compiling; or empty.
std::string warning_of_kept_toolkit(const BuildCommand& build, const Toolkit& chosen);

/// Has the program by which CMake asks for the machine's GPUs answer with targets.native.
passes::Change stand_in_for_cmakes_gpus(const passes::Rewrite& rewrite, const gather::Setup& setup);

/// CMake reads two things from the verbose output of its identification compile. Where the shim has changed
/// them, it is shown the build's own:
///
/// - The targets. Up to 3.23 it stops unless they are the ones that it asked for, and later releases keep
///   them as the project's default.
/// - The linker driver, whose libstdc++ it then puts first in every link, also for a newer compiler's
///   objects.
std::optional<OutputEdit> edit_cmake_identification(const passes::Rewrite& rewrite, const Toolkit& toolkit);

}  // namespace shim::project
