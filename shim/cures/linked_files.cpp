#include "cures/linked_files.hpp"

#include <set>

#include "cures/command_queries.hpp"
#include "object/common_variables.hpp"

namespace shim::cures {
namespace {

constexpr std::string_view kToolkitLibraries[] = {"libcudart", "libcudadevrt", "libcublas",   "libcufft",
                                                  "libcurand", "libcusparse",  "libcusolver", "libcudnn",
                                                  "libnccl",   "libnpp",       "libnvrtc",    "libnvJitLink"};

std::string_view last_part(std::string_view path) { return path.substr(path.rfind('/') + 1); }

bool is_shared_library(std::string_view path) {
  return path.ends_with(".so") || has_substring(last_part(path), ".so.");
}

bool is_toolkit_library(std::string_view path) {
  return std::ranges::any_of(kToolkitLibraries,
                             [path](auto start) { return last_part(path).starts_with(start); });
}

/// In the order in which the linker tries them in each directory.
Strings file_names_of(const SearchEntry& library) {
  const std::string& name = library.path.native();
  return name.starts_with(':') ? Strings{name.substr(1)}
                               : Strings{cat("lib", name, ".so"), cat("lib", name, ".a")};
}

std::optional<fs::path> find_library(const SearchEntry& library, const std::vector<SearchEntry>& directories,
                                     const Machine& machine) {
  for (const SearchEntry& directory : directories) {
    for (const std::string& name : file_names_of(library)) {
      if (machine.real_path_of(directory.path / name)) return directory.path / name;
    }
  }
  return std::nullopt;
}

struct StaticInput {
  std::optional<std::size_t> index;
  fs::path path;
};

std::vector<StaticInput> static_inputs_of(const Command& command, const Machine& machine) {
  std::vector<StaticInput> inputs;
  for (std::size_t i = 0; i < command.arguments.size(); ++i) {
    if (command.arguments[i].is_input()) inputs.push_back({i, command.arguments[i].value});
  }
  const auto directories = entries_of(command, "library-path");
  for (const SearchEntry& library : entries_of(command, "library")) {
    if (auto path = find_library(library, directories, machine))
      inputs.push_back({std::nullopt, std::move(*path)});
  }
  std::erase_if(inputs, [](const StaticInput& input) {
    return is_shared_library(input.path.native()) || is_toolkit_library(input.path.native());
  });
  return inputs;
}

}  // namespace

LinkedFiles::LinkedFiles(const Command& command, const Work& work, const Machine& machine)
    : machine_(machine) {
  for (const std::string& input : work.inputs) {
    if (work.sources == 0 || input.ends_with(".o") || input.ends_with(".a") || is_shared_library(input))
      add(input);
  }
  const auto directories = entries_of(command, "library-path");
  for (const SearchEntry& library : entries_of(command, "library")) {
    for (const SearchEntry& directory : directories) {
      for (const std::string& file : file_names_of(library)) add(directory.path / file);
    }
  }
}

void LinkedFiles::add(std::string file) {
  if (is_toolkit_library(file)) return;
  (is_shared_library(file) ? libraries_ : objects_).push_back(std::move(file));
}

Strings LinkedFiles::symbols(std::string_view prefix) const {
  Strings found;
  for (const std::string& object : objects_)
    std::ranges::move(machine_.symbols_in(object, prefix), std::back_inserter(found));
  return found;
}

Strings LinkedFiles::exports(std::string_view prefix) const {
  Strings found;
  for (const std::string& library : libraries_)
    std::ranges::move(machine_.exports_of(library, prefix), std::back_inserter(found));
  return found;
}

std::vector<fs::path> LinkedFiles::unwrapped_callers(const std::string& function) const {
  std::vector<fs::path> callers;
  for (const std::string& library : libraries_) {
    // One with its own copy of the runtime names the function whether it calls it or not.
    if (!machine_.symbols_in(library, function).empty() && machine_.exports_of(library, function).empty() &&
        machine_.symbols_in(library, "__wrap_" + function).empty())
      callers.emplace_back(library);
  }
  return callers;
}

std::vector<LinkedCopy> copies_that_merge_variables(const Command& command, const Machine& machine) {
  const auto inputs = static_inputs_of(command, machine);
  std::set<fs::path> files;
  object::Variables variables;
  for (const StaticInput& input : inputs) {
    if (files.insert(machine.real_path_of(input.path).value_or(input.path)).second)
      object::add_variables_of(machine.text_of(input.path).value_or(""), variables);
  }
  std::vector<LinkedCopy> copies;
  for (const auto& [index, path] : inputs) {
    if (auto copy = object::with_common_variables(machine.text_of(path).value_or(""), variables))
      copies.push_back({index, {path.filename(), std::move(*copy)}});
  }
  return copies;
}

}  // namespace shim::cures
