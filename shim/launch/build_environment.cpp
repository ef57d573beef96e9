#include "launch/build_environment.hpp"

#include "launch/cache_in_front.hpp"
#include "launch/host_defines.hpp"
#include "launch/layout.hpp"
#include "toolkit/host_compiler.hpp"
#include "util/quoting.hpp"

namespace shim {
namespace {

std::string with_first(const fs::path& directory, const std::string& path) {
  const std::string prefix = cat(directory, ':');
  return path.starts_with(prefix) ? path : prefix + (path.empty() ? "/usr/local/bin:/usr/bin:/bin" : path);
}

/// An empty entry would stand for the working directory.
std::string with_directories(const std::vector<fs::path>& directories, std::string path) {
  for (const fs::path& directory : directories) {
    if (!contains(split(path, ":"), directory.native())) path = cat(directory, path.empty() ? "" : ":", path);
  }
  return path;
}

std::string with_defines(std::string flags, const Policy& policy) {
  for (const auto& define : policy.defines) {
    // Meson and CMake, make and setuptools do not agree on quoting. The header has the others.
    const std::string flag = "-D" + define.value;
    if (is_shell_safe(flag) && !contains(split(flags, " "), flag))
      flags = cat(flag, flags.empty() ? "" : " ", flags);
  }
  return flags;
}

bool configures_with_cmake(const Strings& command) {
  return !command.empty() && fs::path(command[0]).filename().native().starts_with("cmake") &&
         !contains(command, "--build") && !contains(command, "-E");
}

/// The header reaches every compile in this environment. Flags also stay in a configured build tree.
void give_defines_to_host(EnvironmentChanges& changes, const Policy& policy, const Strings& command) {
  changes["CPPFLAGS"] = with_defines(variable("CPPFLAGS"), policy);
  // CMake reads only these. For make and configure, to set them would be to lose a default such as -O2.
  for (const char* name : {"CFLAGS", "CXXFLAGS"}) {
    if (!variable(name).empty() || configures_with_cmake(command))
      changes[name] = with_defines(variable(name), policy);
  }
}

/// PyTorch refuses a C++ compiler that is too new for CUDA, though nvcc will get another.
bool replaces_cxx_compiler(const Setup& setup) {
  const auto& choice = setup.policy.host.compiler.value;
  if (choice.mode == choice.keep) return false;
  const auto path = find_program(variable("CXX").empty() ? "c++" : variable("CXX"));
  const auto compiler = path ? identify_compiler(*path, setup.toolkit) : std::nullopt;
  return compiler && !accepts(setup.toolkit, *compiler);
}

}  // namespace

EnvironmentChanges build_environment(const fs::path& mirror, const Setup& setup, const Strings& command) {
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
  changes.merge(variables_for_cache_in_front());
  if (replaces_cxx_compiler(setup)) changes["TORCH_DONT_CHECK_COMPILER_ABI"] = "1";

  std::vector<fs::path> includes;
  if (!setup.policy.defines.empty()) {
    give_defines_to_host(changes, setup.policy, command);
    includes.push_back(mirror / kHostDefinesDirectory);
    changes["C_INCLUDE_PATH"] = with_directories(includes, variable("C_INCLUDE_PATH"));
  }
  if (const auto cccl = moved_cccl(setup.toolkit); cccl && setup.policy.host.cccl_headers.value)
    includes.push_back(*cccl);
  if (!includes.empty())
    changes["CPLUS_INCLUDE_PATH"] = with_directories(includes, variable("CPLUS_INCLUDE_PATH"));
  return changes;
}

}  // namespace shim
