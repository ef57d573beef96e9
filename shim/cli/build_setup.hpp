#pragma once

#include "project/build_environment.hpp"

namespace shim::cli {

/// What `run` and `env` start from.
struct BuildSetup {
  gather::Setup setup;
  project::PreparedBuild prepared;
  std::string advice;  ///< for the end of a build that fails
};

/// Chooses the toolkit, installs what is lacking and allowed, prepares the build, and says its notes. `retry`
/// is the command to offer where something may not be installed. Throws an Error.
BuildSetup set_up_build(const Layers& flags, const project::BuildCommand& build,
                        const std::string& retry = {});

}  // namespace shim::cli
