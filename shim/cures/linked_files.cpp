#include "cures/linked_files.hpp"

#include <set>

#include "object/common_variables.hpp"

namespace shim::cures {
namespace {

constexpr std::string_view kToolkitLibraries[] = {"libcudart", "libcudadevrt", "libcublas",   "libcufft",
                                                  "libcurand", "libcusparse",  "libcusolver", "libcudnn",
                                                  "libnccl",   "libnpp",       "libnvrtc",    "libnvJitLink"};

std::string_view last_part(std::string_view path) { return path.substr(path.rfind('/') + 1); }

bool is_toolkit_library(std::string_view path) {
  return std::ranges::any_of(kToolkitLibraries,
                             [path](auto start) { return last_part(path).starts_with(start); });
}

struct StaticInput {
  std::optional<std::size_t> index;
  fs::path path;
};

std::vector<StaticInput> static_inputs_of(const Call& call) {
  std::vector<StaticInput> inputs;
  for (std::size_t i = 0; i < call.command.arguments.size(); ++i) {
    if (call.command.arguments[i].is_input()) inputs.push_back({i, call.command.arguments[i].value});
  }
  const auto libraries = find_libraries(call);
  for (std::size_t i = 0; i < libraries.size(); ++i) {
    if (i == 0 || libraries[i].position != libraries[i - 1].position)
      inputs.push_back({std::nullopt, libraries[i].path});
  }
  std::erase_if(inputs, [](const StaticInput& input) {
    return is_shared_library(input.path.native()) || is_toolkit_library(input.path.native());
  });
  return inputs;
}

}  // namespace

bool is_shared_library(std::string_view path) {
  return path.ends_with(".so") || has_substring(last_part(path), ".so.");
}

Strings files_in(const Argument& argument) {
  if (argument.is_input()) return {argument.value};
  Strings files;
  if (!argument.is(Meaning::linker_flag) && !has_substring(argument.value, "-Wl,")) return files;
  for (const std::string_view word : split(argument.value, ", \\\"")) {
    if (!word.starts_with('-') && (word.ends_with(".o") || word.ends_with(".a"))) files.emplace_back(word);
  }
  return files;
}

Argument with_file(Argument argument, const std::string& file, const fs::path& other) {
  if (argument.is_input()) return plain_argument(other);
  for (std::string* text : {&argument.value, &argument.words.back()}) {
    for (std::size_t at = text->find(file); at != std::string::npos; at = text->find(file, at + 1)) {
      if (at > 0 && !contains(std::string_view(", =\""), (*text)[at - 1])) continue;
      text->replace(at, file.size(), other.native());
      break;
    }
  }
  return argument;
}

std::set<fs::path> files_of_link(const Call& call) {
  std::set<fs::path> files;
  bool may_be_static = false;
  for (const Argument& argument : call.command.arguments) {
    for (const std::string& file : files_in(argument)) files.emplace(file);
    may_be_static |= argument.value == "-static" || has_substring(argument.value, "-Bstatic");
  }
  const auto libraries = find_libraries(call);
  for (std::size_t i = 0; i < libraries.size(); ++i) {
    if (i == 0 || libraries[i].position != libraries[i - 1].position || may_be_static)
      files.insert(libraries[i].path);
  }
  std::erase_if(files, [&call](const fs::path& file) {
    return is_toolkit_library(file.native()) ||
           call.command.dialect->language_of(file.extension().native()) != Language::none;
  });
  return files;
}

std::vector<FoundLibrary> find_libraries(const Call& call) {
  const auto libraries = entries_of(call.command, Meaning::library);
  std::multimap<std::string, std::size_t> wanted;
  for (std::size_t i = 0; i < libraries.size(); ++i) {
    const std::string& name = libraries[i].path.native();
    if (is_toolkit_library("lib" + name)) continue;
    for (std::string& file : name.starts_with(':') ? Strings{name.substr(1)}
                                                   : Strings{cat("lib", name, ".so"), cat("lib", name, ".a")})
      wanted.emplace(std::move(file), i);
  }
  // Each directory is listed once, since a look for each library in each would cost their product.
  std::map<std::size_t, std::vector<fs::path>> files;
  for (const SearchEntry& directory :
       wanted.empty() ? std::vector<SearchEntry>() : entries_of(call.command, Meaning::library_path)) {
    for (const std::string& name : call.facts->names_in(directory.path)) {
      for (auto [entry, end] = wanted.equal_range(name); entry != end; ++entry) {
        auto& found = files[entry->second];
        const fs::path file = directory.path / name;
        if (found.empty() || found[0].parent_path() == file.parent_path())
          found.insert(is_shared_library(name) ? found.begin() : found.end(), file);
      }
    }
  }
  std::vector<FoundLibrary> result;
  for (const auto& [position, paths] : files) {
    for (const fs::path& path : paths) result.push_back({position, path});
  }
  return result;
}

LinkedFiles::LinkedFiles(const Call& call) : facts_(*call.facts) {
  for (const std::string& input : call.work.inputs) {
    if (call.work.sources == 0 || input.ends_with(".o") || input.ends_with(".a") || is_shared_library(input))
      add(input);
  }
  for (const FoundLibrary& library : find_libraries(call)) add(library.path);
}

void LinkedFiles::add(std::string file) {
  if (is_toolkit_library(file)) return;
  (is_shared_library(file) ? libraries_ : objects_).push_back(std::move(file));
}

Strings LinkedFiles::symbols(std::string_view prefix) const {
  Strings found;
  for (const std::string& object : objects_)
    std::ranges::move(facts_.symbols_in(object, prefix), std::back_inserter(found));
  return found;
}

Strings LinkedFiles::exports(std::string_view prefix) const {
  Strings found;
  for (const std::string& library : libraries_)
    std::ranges::move(facts_.exports_of(library, prefix), std::back_inserter(found));
  return found;
}

bool LinkedFiles::is_cured(const std::string& library, const std::string& function) const {
  return !facts_.symbols_in(library, "__wrap_" + function).empty() ||
         !facts_.symbols_in(library, "nvcc_shim_cured_" + function).empty();
}

bool LinkedFiles::has_cured_caller(const std::string& function) const {
  return std::ranges::any_of(libraries_,
                             [&](const std::string& library) { return is_cured(library, function); });
}

bool LinkedFiles::keeps_results_to_itself(const std::string& library) const {
  constexpr std::string_view kKnown[] = {"libcuda.",    "libcudla",  "libcufile",  "libcupti",
                                         "libcutensor", "libnvblas", "libnvidia-", "libnvinfer",
                                         "libnvjpeg",   "libnvperf", "libopencv_"};
  const std::string_view name = last_part(library);
  if (!name.starts_with("libtorch") && !name.starts_with("libc10"))
    return std::ranges::any_of(kKnown, [name](auto start) { return name.starts_with(start); });
  // at::cuda::getDeviceProperties and getCurrentDeviceProperties
  return !objects_.empty() && std::ranges::none_of(symbols("_ZN2at4cuda"), [](const std::string& symbol) {
    return has_substring(symbol, "DeviceProperties");
  });
}

std::vector<fs::path> LinkedFiles::unwrapped_callers(const std::string& function) const {
  std::vector<fs::path> callers;
  for (const std::string& library : libraries_) {
    if (keeps_results_to_itself(library)) continue;
    // One with its own copy of the runtime names the function whether it calls it or not.
    if (!facts_.symbols_in(library, function).empty() && facts_.exports_of(library, function).empty() &&
        !is_cured(library, function))
      callers.emplace_back(library);
  }
  return callers;
}

std::vector<LinkedCopy> copies_that_merge_variables(const Call& call, const Strings& names) {
  const auto inputs = static_inputs_of(call);
  std::set<fs::path> files;
  object::Variables variables;
  for (const StaticInput& input : inputs) {
    if (files.insert(call.facts->real_path_of(input.path).value_or(input.path)).second)
      object::add_variables_of(call.facts->text_of(input.path).value_or(""), variables);
  }
  const std::set<std::string> repeated(names.begin(), names.end());
  std::erase_if(variables, [&repeated](const auto& variable) { return !repeated.contains(variable.first); });
  std::vector<LinkedCopy> copies;
  for (const auto& [index, path] : inputs) {
    if (auto copy = object::with_common_variables(call.facts->text_of(path).value_or(""), variables))
      copies.push_back({index, path, std::move(*copy)});
  }
  return copies;
}

}  // namespace shim::cures
