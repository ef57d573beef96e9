#include "gather/setup.hpp"

#include "gather/discovery.hpp"
#include "gather/mirror_record.hpp"
#include "gather/toolkit.hpp"
#include "hook/protocol.hpp"
#include "os/environment.hpp"
#include "os/files.hpp"
#include "policy/document_cache.hpp"

namespace shim::gather {

std::vector<fs::path> mirrors_in_force(const std::optional<fs::path>& mirror) {
  std::vector<fs::path> mirrors;
  if (mirror) mirrors.push_back(*mirror);
  if (const fs::path named = os::variable(hook::kMirrorVariable);
      named.is_absolute() && named != mirror && is_mirror(named))
    mirrors.push_back(named);
  return mirrors;
}

Layers gather_layers(const Layers& flags, const std::optional<fs::path>& mirror) {
  Layers layers = configuration_layers();
  const auto add = [&layers](const Layers& more) { layers.insert(layers.end(), more.begin(), more.end()); };

  const std::vector<fs::path> mirrors = mirrors_in_force(mirror);
  for (const fs::path& one : mirrors) add(read_mirror_layers(one));
  // A build tree keeps the toolkit that it was configured with, whatever policy is laid over it.
  if (!mirrors.empty())
    add({assignment_layer(cat("toolkit=", mirrors[0] / kMirroredNvcc), cat("the mirror ", mirrors[0]))});

  constexpr const char* kKeys[] = {"extends", "toolkit", "targets.only", "threads"};
  static_assert(std::size(kKeys) == std::size(kSettingVariables));
  for (std::size_t i = 0; i < std::size(kKeys); ++i) {
    const std::string value = os::variable(kSettingVariables[i]);
    if (!value.empty()) add({assignment_layer(cat(kKeys[i], '=', value), kSettingVariables[i])});
  }
  add(flags);
  return layers;
}

Setup load_setup(const Layers& flags, std::optional<fs::path> mirror) {
  Layers layers = gather_layers(flags, mirror);
  Policy policy = load_policy(layers, recall_document);
  const auto& [named, place] = policy.toolkit;
  fs::path nvcc = named.empty() ? find_nvcc() : find_named_nvcc(named, to_string(place));
  Toolkit toolkit = probe_toolkit(os::real_path(nvcc));
  return {std::move(layers), std::move(policy), std::move(toolkit), std::move(nvcc), std::move(mirror)};
}

fs::path find_nvcc_without_policy(const std::optional<fs::path>& mirror) {
  if (const std::string named = os::variable("NVCC_SHIM_TOOLKIT"); !named.empty()) {
    return find_named_nvcc(os::expand_home(named), "NVCC_SHIM_TOOLKIT");
  }
  return mirror ? find_named_nvcc(*mirror / kMirroredNvcc, cat("the mirror ", *mirror)) : find_nvcc();
}

}  // namespace shim::gather
