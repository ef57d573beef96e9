#include "facts/libraries.hpp"

namespace shim::inline facts {
namespace {

/// The text of the first of the `names` in the call's directories, or else in the `defaults`.
std::string find_header(const Call& call, const Strings& names, const std::vector<fs::path>& defaults = {}) {
  std::vector<fs::path> directories;
  for (const SearchEntry& entry : include_path(call.command)) directories.push_back(entry.path);
  directories.insert(directories.end(), defaults.begin(), defaults.end());
  for (const fs::path& directory : directories) {
    for (const std::string& name : names) {
      if (auto text = call.facts->text_of(directory / name)) return std::move(*text);
    }
  }
  return {};
}

std::optional<int> macro_value(std::string_view header, std::string_view name) {
  const auto words = split(text_after(header, cat("#define ", name, ' '), "\n"), " \t\r");
  return words.empty() ? std::nullopt : parse_count(words[0]);
}

std::optional<Version> version_in(std::string_view header, std::string_view major_name,
                                  std::string_view minor_name) {
  const auto major = macro_value(header, major_name);
  return major ? std::optional(Version{*major, macro_value(header, minor_name).value_or(0)}) : std::nullopt;
}

bool misses_libraries(const Call& call) {
  if (call.role == Role::identification) return true;  // CMake looks for libcudart.so under nvcc's root
  if (!call.work.includes(Phase::link) && !call.work.includes(Phase::device_link)) return false;
  const Strings present = call.facts->names_in(call.toolkit().libraries);
  Strings wanted;
  if (const Argument* runtime = call.command.last("cudart"); runtime != nullptr && runtime->value == "shared")
    wanted.emplace_back("libcudart.so.");
  for (const SearchEntry& library : entries_of(call.command, Meaning::library))
    wanted.push_back(cat("lib", library.path, ".so."));
  return present.empty() || std::ranges::any_of(present, [&](const std::string& name) {
           return std::ranges::any_of(wanted,
                                      [&](const std::string& stem) { return name.starts_with(stem); });
         });
}

}  // namespace

std::optional<Version> torch_version(const Call& call) {
  const Strings names = {"torch/headeronly/version.h", "torch/csrc/api/include/torch/version.h"};
  return version_in(find_header(call, names), "TORCH_VERSION_MAJOR", "TORCH_VERSION_MINOR");
}

std::optional<Version> cccl_version(const Call& call) {
  const fs::path& own = call.toolkit().include;
  const auto number =
      macro_value(find_header(call, {"thrust/version.h"}, {own, own / "cccl"}), "THRUST_VERSION");
  return number ? std::optional(Version{*number / 100'000, *number / 100 % 1000}) : std::nullopt;
}

std::optional<Version> opencv_version(const Call& call) {
  const std::string header =
      find_header(call, {"opencv2/core/version.hpp"}, {"/usr/local/include", "/usr/include"});
  // OpenCV 2.4 calls its 2 the epoch, and its 4 the major.
  const auto old = version_in(header, "CV_VERSION_EPOCH", "CV_VERSION_MAJOR");
  return old ? old : version_in(header, "CV_VERSION_MAJOR", "CV_VERSION_MINOR");
}

std::vector<SearchEntry> include_path(const Command& command) {
  auto entries = entries_of(command, Meaning::include_path);
  std::ranges::move(entries_of(command, Meaning::system_include), std::back_inserter(entries));
  return entries;
}

std::optional<SearchEntry> toolkit_include_entry(const Call& call) {
  const auto header = call.facts->real_path_of(call.toolkit().include / "cuda_runtime_api.h");
  if (!header) return std::nullopt;
  // A directory that is given both ways counts as a system one.
  for (const Meaning meaning : {Meaning::system_include, Meaning::include_path}) {
    for (const SearchEntry& entry : entries_of(call.command, meaning)) {
      if (call.facts->real_path_of(entry.path / "cuda_runtime_api.h") == header) return entry;
    }
  }
  return std::nullopt;
}

std::vector<fs::path> library_directories(const Facts& facts) {
  const Toolkit& toolkit = facts.toolkit();
  std::vector<fs::path> directories;
  for (const fs::path& path : {toolkit.libraries, toolkit.root / "lib", toolkit.libraries / "stubs"}) {
    const auto real = path.is_absolute() ? facts.real_path_of(path) : std::nullopt;
    if (real && !contains(directories, *real)) directories.push_back(*real);
  }
  return directories;
}

bool has_library(const Facts& facts, std::string_view name) {
  return std::ranges::any_of(library_directories(facts), [&](const fs::path& directory) {
    return facts.real_path_of(directory / cat("lib", name, ".so")) ||
           facts.real_path_of(directory / cat("lib", name, ".a"));
  });
}

std::optional<fs::path> mirror_for_libraries(const Call& call) {
  if (!call.toolkit().needs_mirror_as_root) return std::nullopt;
  const fs::path mirror = call.facts->mirror_with_libraries();
  return mirror == call.facts->mirrors().entered || misses_libraries(call) ? std::optional(mirror)
                                                                           : std::nullopt;
}

}  // namespace shim::inline facts
