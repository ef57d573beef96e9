#pragma once

#include <cstdlib>
#include <map>

#include "base/effects.hpp"

namespace shim::os {

/// Empty when the variable is not set.
std::string variable(const char* name);
void change_environment(const EnvironmentChanges& changes);

/// The directories of PATH, or of another value for it.
std::vector<fs::path> search_path(const char* path = std::getenv("PATH"));
/// What a shell would run for `name`, as an absolute path with its links kept.
std::optional<fs::path> find_program(const std::string& name,
                                     const std::vector<fs::path>& directories = search_path());

/// The real path of this program.
fs::path own_executable();
/// The path by which this program was started, links and all.
fs::path invoked_path();

/// Replaces a leading `~` with the home directory.
fs::path expand_home(std::string_view path);

}  // namespace shim::os
