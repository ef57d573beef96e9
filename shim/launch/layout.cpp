#include "launch/layout.hpp"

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
  if (needs_mirror_as_root(toolkit)) link_libraries(links, toolkit.root / "lib");
  return links;
}

bool needs_mirror_as_root(const Toolkit& toolkit) {
  return !toolkit.is_wrapper && toolkit.root == toolkit.bin.parent_path() &&
         !path_exists(toolkit.root / "lib64") && !path_exists(toolkit.root / "lib/libcudart.so") &&
         path_exists(toolkit.root / "lib/libcudart_static.a");
}

}  // namespace shim
