#pragma once

#include <map>

#include "base/text.hpp"
#include "project/build_command.hpp"

namespace shim::project {

/// What the build's makefiles give the variables `names` where the environment does not set them, by `?=` or
/// under `ifndef`. It reads those in the build's directories, and one level below. A name is left out if a
/// makefile uses it and has no default, in itself or in a file that it includes.
std::map<std::string, std::string> makefile_defaults(const BuildCommand& build, const Strings& names);

}  // namespace shim::project
