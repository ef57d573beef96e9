#include "launch/layout.hpp"

#include "nvcc/phases.hpp"
#include "nvcc/words.hpp"

namespace shim {
namespace {

/// What to take from a bin directory that the toolkit shares with other programs.
constexpr const char* kToolPatterns[] = {"__nvcc_device_query",
                                         "bin2c",
                                         "compute-sanitizer",
                                         "crt",
                                         "cu++filt",
                                         "cuda*",
                                         "cuobjdump",
                                         "fatbinary",
                                         "ncu",
                                         "nvcc.profile",
                                         "nvdisasm",
                                         "nvlink",
                                         "nvprune",
                                         "ptxas",
                                         "tileiras"};

void link_tools(Links& links, const Toolkit& toolkit) {
  const bool is_shared = toolkit.bin.parent_path() != toolkit.root;
  for (const fs::path& tool : list_directory(toolkit.bin)) {
    const std::string name = tool.filename();
    const auto fits = [&](const char* pattern) { return matches_glob(pattern, name); };
    if (name != "nvcc" && (!is_shared || std::ranges::any_of(kToolPatterns, fits)))
      links["bin" / tool.filename()] = tool;
  }
}

/// A wheel cannot hold links, so libcudart.so.13 comes without the libcudart.so that -lcudart looks for.
void link_libraries(Links& links, const fs::path& directory) {
  links.erase("lib");
  for (const fs::path& library : list_directory(directory)) {
    const std::string name = library.filename();
    links["lib" / library.filename()] = library;
    if (const auto at = name.find(".so."); at != std::string::npos)
      links.emplace("lib/" + name.substr(0, at + 3), library);
  }
}

}  // namespace

Links toolkit_links(const Toolkit& toolkit) {
  Links links;
  for (const fs::path& entry : list_directory(toolkit.root)) {
    if (entry.filename() != "bin" && !entry.filename().native().starts_with('.'))
      links[entry.filename()] = entry;
  }
  link_tools(links, toolkit);
  if (is_folder(toolkit.include)) links.emplace("include", toolkit.include);
  if (links.contains("lib")) links.emplace("lib64", "lib");
  if (needs_mirror_as_root(toolkit)) {
    link_libraries(links, toolkit.root / "lib");
    for (const fs::path& tool : list_directory(toolkit.bin))
      links[fs::path(kRootedNvcc).replace_filename(tool.filename())] = tool;
  }
  return links;
}

bool needs_mirror_as_root(const Toolkit& toolkit) {
  return !toolkit.is_wrapper && toolkit.root == toolkit.bin.parent_path() &&
         !path_exists(toolkit.root / "lib64") && !path_exists(toolkit.root / "lib/libcudart.so") &&
         path_exists(toolkit.root / "lib/libcudart_static.a");
}

bool misses_libraries(const Command& command, const Toolkit& toolkit) {
  const Work work = describe_work(command);
  if (work.is_cmake_probe) return true;  // CMake looks for libcudart.so under the root that nvcc reports
  if (!work.includes(Phase::link) && !work.includes(Phase::device_link)) return false;
  if (!is_folder(toolkit.libraries)) return true;

  Strings wanted;
  if (const Argument* runtime = command.last("cudart"); runtime != nullptr && runtime->value == "shared")
    wanted.emplace_back("libcudart.so.");
  for (const Argument& argument : command.arguments) {
    if (!argument.is("library")) continue;
    for (const std::string_view name : split_list(argument.value)) wanted.push_back(cat("lib", name, ".so."));
  }
  return std::ranges::any_of(list_directory(toolkit.libraries), [&](const fs::path& library) {
    const std::string name = library.filename();
    return std::ranges::any_of(wanted, [&](const std::string& stem) { return name.starts_with(stem); });
  });
}

}  // namespace shim
