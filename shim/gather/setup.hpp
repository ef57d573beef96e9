#pragma once

#include "facts/toolkit.hpp"
#include "policy/layers.hpp"

namespace shim::gather {

/// Set for a host compile of a configured tree: the mirror that the tree was configured with.
inline constexpr const char* kTreeMirrorVariable = "NVCC_SHIM_TREE_MIRROR";
/// The variables that `gather_layers` reads, but for kMirrorVariable.
inline constexpr const char* kSettingVariables[] = {"NVCC_SHIM_POLICY", "NVCC_SHIM_TOOLKIT",
                                                    "NVCC_SHIM_TARGETS", "NVCC_SHIM_THREADS"};

/// The policy and the toolkit in force.
struct Setup {
  Layers layers;
  Policy policy;
  Toolkit toolkit;
  fs::path nvcc;                   ///< the toolkit's, by the path that it was found under
  std::optional<fs::path> mirror;  ///< that this call came through
  Strings notes = {};
};

/// The mirror that a call came through, and then that of the `run` or `env` above it.
std::vector<fs::path> mirrors_in_force(const std::optional<fs::path>& mirror);

/// Configuration files, mirrors, variables and then `flags`.
Layers gather_layers(const Layers& flags, const std::optional<fs::path>& mirror);

/// Throws an Error for a broken policy or a missing toolkit.
Setup load_setup(const Layers& flags, std::optional<fs::path> mirror = {});

/// The real nvcc, found without reading any policy.
fs::path find_nvcc_without_policy(const std::optional<fs::path>& mirror);

}  // namespace shim::gather
