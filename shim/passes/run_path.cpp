// install: a program must find the shared libraries of a toolkit that the shim has installed.

#include "passes/run_path.hpp"

#include "facts/optional_libraries.hpp"

namespace shim::passes {
namespace {

bool takes_shared_library(const Call& call) {
  const fs::path& libraries = call.toolkit().libraries;
  for (const SearchEntry& entry : entries_of(call.command, Meaning::library)) {
    const std::string& name = entry.path.native();
    // One that is not there yet may be installed, or stood in for by a cure, before the next attempt.
    if ((library_linked_as(name) != nullptr && !has_substring(name, "static")) || name == "nvToolsExt" ||
        name == "nppi")
      return true;
    if (call.facts->status_of(libraries / (name.starts_with(':') ? name.substr(1) : cat("lib", name, ".so"))))
      return true;
  }
  return std::ranges::any_of(call.command.arguments, [&](const Argument& argument) {
    if (argument.is("cudart")) return argument.value == "shared";
    return has_substring(argument.value, ".so") &&
           call.facts->real_path_of(argument.value).value_or(argument.value).parent_path() == libraries;
  });
}

}  // namespace

Change add_run_path(const Call& call) {
  if (call.role == Role::identification || !call.work.includes(Phase::link) ||
      !call.toolkit().stored_prefix || !takes_shared_library(call))
    return {};
  Change change{"install", call.policy().install.place, "the loader does not search the shim's own toolkits"};
  change.additions = {call.command.spell(Meaning::linker_flag, cat("-rpath=", call.toolkit().libraries))};
  return change;
}

}  // namespace shim::passes
