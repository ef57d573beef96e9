#include "project/python_hooks.hpp"

#include "os/environment.hpp"
#include "os/planned_files.hpp"
#include "policy/presets.hpp"

namespace shim::project {
namespace {

constexpr std::string_view kHookSources = "torch-python/";
constexpr std::string_view kHooksInMirror = "/.nvcc-shim/python";

/// The user's part of PYTHONPATH. Its empty entries stay, as they stand for the working directory.
std::string users_python_path() {
  std::string path = os::variable("PYTHONPATH");
  for (std::size_t end = 0; (end = (path + ':').find(cat(kHooksInMirror, ':'))) != std::string::npos;) {
    const std::size_t start = path.rfind(':', end) + 1;
    path.erase(start, end + kHooksInMirror.size() + 1 - start);
    if (start > 0 && start == path.size()) path.pop_back();
  }
  return path;
}

EnvironmentChanges variables_of_hooks(const std::string& python_path, const HookSettings& settings) {
  EnvironmentChanges changes;
  for (const auto& [name, value] : {std::pair("PYTHONPATH", python_path),
                                    {"NVCC_SHIM_TORCH", settings.torch},
                                    {"NVCC_SHIM_TORCH_GPUS", settings.arch_list}}) {
    if (!value.empty() || !os::variable(name).empty())
      changes[name] = value.empty() ? std::nullopt : std::optional(value);
  }
  return changes;
}

}  // namespace

EnvironmentChanges with_python_hooks(const fs::path& mirror, const HookSettings& settings) {
  const fs::path directory = cat(mirror, kHooksInMirror);
  for (const auto& [name, text] : compat_files()) {
    if (name.starts_with(kHookSources))
      os::write_planned({directory / name.substr(kHookSources.size()), std::string(text)});
  }
  const std::string users = users_python_path();
  return variables_of_hooks(cat(directory, users.empty() ? "" : ":", users), settings);
}

EnvironmentChanges without_python_hooks() {
  const std::string users = users_python_path();
  return users == os::variable("PYTHONPATH") ? EnvironmentChanges() : variables_of_hooks(users, {});
}

}  // namespace shim::project
