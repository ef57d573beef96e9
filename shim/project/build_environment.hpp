#pragma once

#include "gather/setup.hpp"
#include "project/stamps.hpp"

namespace shim::project {

/// All that `run` and `env` do before a build.
struct PreparedBuild {
  fs::path mirror;
  /// Leads every build system to the mirror. It takes the place of what an earlier `run` or `env` has set.
  EnvironmentChanges environment;
  RenewedStamps stamps;
  Strings notes;
};

/// Throws an Error.
PreparedBuild prepare_build(const gather::Setup& setup, const BuildCommand& build);

/// Brings a mirror, and the trees around the working directory, up to date with its policy's files.
void update_mirror(const fs::path& mirror);

}  // namespace shim::project
