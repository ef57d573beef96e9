#include "project/python_hooks.hpp"

#include "object/symbols.hpp"
#include "os/child.hpp"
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

/// A library of PyTorch's operators is loaded as a module is.
bool is_module(const std::string& library) {
  return !object::symbols_exported_by(library, "PyInit_").empty() ||
         !object::symbols_left_open_by(library, "_ZN5torch7LibraryC").empty();
}

/// The hook in setuptools knows more about those that it compiles itself.
bool is_checked_by_setuptools(const fs::path& module) {
  const std::string name = module.filename();
  return has_substring(cat(' ', os::variable("NVCC_SHIM_CHECKED_MODULES"), ' '),
                       cat(' ', name.substr(0, name.find('.')), ' '));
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

void check_linked_module(const Call& call) {
  if (!call.work.includes(Phase::link) || !makes_shared_library(call.command) || !call.is_under_run() ||
      !has_substring(os::variable("PYTHONPATH"), kHooksInMirror))
    return;
  const std::string module = output_of(call.command);
  const auto python = os::find_program("python3");
  if (!python || is_checked_by_setuptools(module) || !is_module(module)) return;
  // Nothing is to be imported from the working directory.
  Strings check = {*python, "-c",
                   "import sys; sys.path[:] = filter(None, sys.path); "
                   "from nvcc_shim_hooks.verdict import check_link; check_link(*sys.argv[1:])",
                   module};
  for (const SearchEntry& entry : entries_of(call.command, Meaning::library_path))
    check.push_back(entry.path);
  for (const std::string& input : call.work.inputs) {
    if (has_substring(input, ".so")) check.push_back(fs::path(input).parent_path());
  }
  os::capture({check});
}

}  // namespace shim::project
