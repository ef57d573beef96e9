#include "launch/build_environment.hpp"

#include "util/quoting.hpp"

namespace shim {
namespace {

std::string with_first(const fs::path& directory, const std::string& path) {
  const std::string prefix = cat(directory, ':');
  return path.starts_with(prefix) ? path : prefix + (path.empty() ? "/usr/local/bin:/usr/bin:/bin" : path);
}

std::string with_defines(std::string flags, const Policy& policy) {
  for (const auto& define : policy.defines) {
    const std::string flag = shell_quote("-D" + define.value);
    if (!has_substring(cat(' ', flags, ' '), cat(' ', flag, ' ')))
      flags = cat(flag, flags.empty() ? "" : " ", flags);
  }
  return flags;
}

}  // namespace

EnvironmentChanges build_environment(const fs::path& mirror, const Setup& setup, const Strings& /*command*/) {
  const std::string nvcc = mirror / "bin/nvcc";
  EnvironmentChanges changes = {{"PATH", with_first(mirror / "bin", variable("PATH"))},
                                {"CUDA_HOME", mirror},
                                {"CUDA_PATH", mirror},
                                {"CUDACXX", nvcc},
                                {"NVCC", nvcc},
                                {"CUDA_NVCC_EXECUTABLE", nvcc},
                                {kMirrorVariable, mirror}};
  // The mirror has recorded these. Left set, they would override the flags that were laid over them.
  for (const char* name : kSettingVariables) {
    if (!variable(name).empty()) changes[name] = std::nullopt;
  }
  if (!setup.policy.defines.empty()) changes["CPPFLAGS"] = with_defines(variable("CPPFLAGS"), setup.policy);
  return changes;
}

}  // namespace shim
