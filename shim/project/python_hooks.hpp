#pragma once

#include "facts/call.hpp"

// What no variable can tell a build script is told by code in its own process: policy/compat/torch-python.

namespace shim::project {

struct HookSettings {
  fs::path torch;         ///< the directory of the installed PyTorch, if any
  std::string arch_list;  ///< the policy's GPUs, if any
};

/// Writes the hooks into the mirror, and gives the variables by which each Python loads them. Throws an
/// Error.
EnvironmentChanges with_python_hooks(const fs::path& mirror, const HookSettings& settings);

/// Takes out those of an earlier `run` or `env`.
EnvironmentChanges without_python_hooks();

/// If the call has linked a module for Python or PyTorch that cannot be loaded, has the hooks tell `run`. The
/// build's directory may be gone by the time that `run` ends.
void check_linked_module(const Call& call);

}  // namespace shim::project
