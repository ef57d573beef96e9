#include "cures/command_queries.hpp"

#include "command/words.hpp"

namespace shim::cures {

std::vector<SearchEntry> entries_of(const Command& command, OptionName name) {
  std::vector<SearchEntry> entries;
  for (std::size_t i = 0; i < command.arguments.size(); ++i) {
    if (!command.arguments[i].is(name)) continue;
    for (const std::string_view item : split_list(command.arguments[i].value))
      entries.push_back({i, unquote_item(item)});
  }
  return entries;
}

std::optional<SearchEntry> toolkit_include_entry(const Command& command, const Toolkit& toolkit,
                                                 const Machine& machine) {
  const auto header = machine.real_path_of(toolkit.include / "cuda_runtime_api.h");
  if (!header) return std::nullopt;
  // A directory that is given both ways counts as a system one.
  for (const OptionName name : {OptionName("system-include"), OptionName("include-path")}) {
    for (const SearchEntry& entry : entries_of(command, name)) {
      if (machine.real_path_of(entry.path / "cuda_runtime_api.h") == header) return entry;
    }
  }
  return std::nullopt;
}

std::vector<fs::path> library_directories(const Toolkit& toolkit, const Machine& machine) {
  std::vector<fs::path> directories;
  for (const fs::path& path : {toolkit.libraries, toolkit.root / "lib", toolkit.libraries / "stubs"}) {
    const auto real = path.is_absolute() ? machine.real_path_of(path) : std::nullopt;
    if (real && !contains(directories, *real)) directories.push_back(*real);
  }
  return directories;
}

bool has_library(const Toolkit& toolkit, const Machine& machine, std::string_view name) {
  return std::ranges::any_of(library_directories(toolkit, machine), [&](const fs::path& directory) {
    return machine.real_path_of(directory / cat("lib", name, ".so")) ||
           machine.real_path_of(directory / cat("lib", name, ".a"));
  });
}

bool involves_cuda(const Command& command) {
  return command.driver == Driver::nvcc ||
         std::ranges::any_of(command.arguments, [](const Argument& argument) {
           return has_substring(argument.value, "cudart");
         });
}

bool names_standard(const Command& command) {
  return std::ranges::any_of(command.arguments, [](const Argument& argument) {
    return argument.is("std") || (argument.is("compiler-options") && has_substring(argument.value, "-std="));
  });
}

bool compiles_cxx(const Command& command, const Work& work) {
  constexpr std::string_view kExtensions[] = {".cc", ".cpp", ".cxx", ".C", ".c++", ".cu", ".hpp", ".hxx"};
  if (const Argument* language = command.last("x"); language != nullptr && language->value != "none")
    return language->value.starts_with("c++") || language->value.starts_with("cu");
  return std::ranges::any_of(
      work.inputs, [&](const fs::path& input) { return contains(kExtensions, input.extension().native()); });
}

}  // namespace shim::cures
