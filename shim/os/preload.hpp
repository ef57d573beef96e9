#pragma once

#include "base/effects.hpp"
#include "os/directories.hpp"

// The shim's side of the preloaded library, which it carries inside itself.

namespace shim::os {

/// Where a library with these bytes is kept. None if there is no place from which it could be loaded.
std::optional<PlannedFile> plan_library(std::string_view bytes, Storage storage);

/// What makes a program load that library, in place of any other of ours.
EnvironmentChanges preloading(const fs::path& library);

/// What makes a program's execs come to the shim. `mode` is kCatchCompilers or kCatchSteps.
/// None if there is no place from which the library could be loaded.
std::optional<Preload> plan_preload(std::string_view mode);

/// What keeps them from it. Empty unless this process is under the library.
EnvironmentChanges without_preload();

/// Does for the first command of a build what the library does for all that follow.
Invocation redirected(Invocation command);

/// Whether a program cannot load the library, and so catches nothing itself.
bool is_out_of_reach(const fs::path& program);

}  // namespace shim::os
