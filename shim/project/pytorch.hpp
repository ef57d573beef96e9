#pragma once

#include "gather/setup.hpp"
#include "journal/build.hpp"
#include "project/build_command.hpp"

// What PyTorch's extension builder needs. Its C++ dialect is a cure: policy/compat/pytorch.yaml.

namespace shim::project {

/// The hooks in Python, TORCH_CUDA_ARCH_LIST and Paddle's twin of it from the policy unless the user has set
/// them, and leave to use a newer host compiler.
EnvironmentChanges variables_for_pytorch(const fs::path& mirror, const gather::Setup& setup,
                                         const BuildCommand& build);

struct ToolkitMismatch {
  std::string finding;
  std::string cure;
};

/// PyTorch refuses a toolkit of another major version than its own.
std::optional<ToolkitMismatch> find_mismatch(const InstalledTorch& torch, const Toolkit& toolkit);

/// The warning of that for a build that may be an extension's; empty if there is none.
std::string warning_for_pytorch(const BuildCommand& build, const gather::Setup& setup);

/// The last line of `run`, where a build of an extension has gone wrong without the hooks in Python; else
/// empty. They send their own verdict, as advice, while the modules are still there.
std::string python_verdict(const BuildCommand& build, const gather::Setup& setup, const journal::Build& calls,
                           bool has_failed);

}  // namespace shim::project
