#include "project/toolkit_links.hpp"

#include <sys/utsname.h>

#include "facts/mirror_layout.hpp"
#include "os/files.hpp"

namespace shim::project {
namespace {

// What to take from a directory that the toolkit shares with other software.
constexpr std::string_view kToolPatterns =
    "__nvcc_device_query bin2c compute-sanitizer crt cu++filt cuda* cuobjdump fatbinary ncu nvcc.profile "
    "nvdisasm nvlink nvprune ptxas tileiras";
constexpr std::string_view kHeaderPatterns =
    "builtin_types.h channel_descriptor.h common_functions.h cooperative_groups* crt cccl cu[A-Z]* cub "
    "cublas* cuda* cudnn* cufft* cufile* cupti* curand* cusolver* cusparse* device_*.h* driver_*.h "
    "fatbinary_section.h host_config.h host_defines.h library_types.h math_constants.h math_functions.h "
    "mma.h nccl* npp* nv* sm_[0-9]* surface_* texture_* thrust vector_*";

/// Links what is in `directory` under `name`, but never in place of an earlier link.
void link_entries(Links& links, const fs::path& name, const fs::path& directory,
                  std::string_view patterns = "*") {
  const auto globs = split(patterns, " ");
  for (const fs::path& entry : os::list_directory(directory)) {
    const auto fits = [&](std::string_view glob) {
      return matches_glob(std::string(glob), entry.filename());
    };
    if (std::ranges::any_of(globs, fits)) links.emplace(name / entry.filename(), entry);
  }
}

/// Debian spreads the toolkit over /usr, and its nvcc reports no root.
Links made_up_root(const Toolkit& toolkit) {
  Links links;
  link_entries(links, "bin", toolkit.bin, kToolPatterns);
  for (const fs::path& directory : {toolkit.nvcc.parent_path(), toolkit.include.parent_path() / "bin"})
    link_entries(links, "bin", directory, kToolPatterns);
  // Not one link to /usr/include: given to -isystem, that would break libstdc++'s #include_next.
  link_entries(links, "include", toolkit.include, kHeaderPatterns);
  // One link, by which CMake knows the directory for a system one and keeps it out of RUNPATH.
  if (os::is_folder(toolkit.libraries)) links["lib"] = toolkit.libraries;
  if (os::is_folder(toolkit.libdevice)) links["nvvm/libdevice"] = toolkit.libdevice;
  link_entries(links, "nvvm/bin", toolkit.bin, "cicc");
  return links;
}

Links copied_root(const Toolkit& toolkit) {
  Links links;
  link_entries(links, "", toolkit.root, "[!.]*");
  links.erase("bin");
  link_entries(links, "bin", toolkit.bin, toolkit.bin.parent_path() == toolkit.root ? "*" : kToolPatterns);
  if (os::is_folder(toolkit.include)) links.emplace("include", toolkit.include);
  return links;
}

/// Meson looks only there for headers and libraries.
void link_target_directory(Links& links) {
  utsname system{};
  uname(&system);
  const std::string_view processor = system.machine;
  const fs::path target = cat("targets/", processor == "aarch64" ? "sbsa" : processor, "-linux");
  links[target / "include"] = "../../include";
  links[target / "lib"] = "../../lib64";
}

/// A wheel cannot hold links, so libcudart.so.13 comes without the libcudart.so that -lcudart looks for.
void link_libraries(Links& links, const fs::path& directory) {
  links.erase("lib");
  for (const fs::path& library : os::list_directory(directory)) {
    const std::string name = library.filename();
    links["lib" / library.filename()] = library;
    if (const auto at = name.find(".so."); at != std::string::npos)
      links.emplace("lib/" + name.substr(0, at + 3), library);
  }
}

/// Turns a link to a directory into a directory of links, which can take more.
void open_up(Links& links, const fs::path& name, const fs::path& directory) {
  if (links.erase(name) > 0) link_entries(links, name, directory);
}

/// For builds that look for these before they compile anything, where no cure can answer.
void link_old_places(Links& links, const Toolkit& toolkit) {
  if (const auto cccl = moved_cccl(toolkit)) {
    open_up(links, "include", toolkit.include);
    link_entries(links, "include", *cccl);
  }
  if (const auto nvtx = moved_nvtx(toolkit)) {
    open_up(links, "include", toolkit.include);
    link_entries(links, "include", *nvtx, "nvToolsExt*.h nvtxDetail");
  }
  const fs::path libraries = library_directory(toolkit);
  const fs::path successor = libraries / "libnvtx3interop.so.1";
  if (toolkit.root.empty() || !os::path_exists(successor) || os::path_exists(libraries / "libnvToolsExt.so"))
    return;
  links["lib64"] = "lib";
  link_libraries(links, libraries);
  links["lib/libnvToolsExt.so"] = successor;
}

}  // namespace

Links toolkit_links(const Toolkit& toolkit, const Policy& policy) {
  Links links = toolkit.root.empty() ? made_up_root(toolkit) : copied_root(toolkit);
  links.erase("bin/nvcc");
  if (links.contains("lib")) links.emplace("lib64", "lib");
  if (links.contains("lib64") && !links.contains("targets")) link_target_directory(links);
  if (toolkit.needs_mirror_as_root) {
    link_libraries(links, toolkit.root / "lib");
    link_entries(links, fs::path(kRootedNvcc).parent_path(), toolkit.bin);
    links.erase(kRootedProfile);
  }
  if (shows_old_places(policy)) link_old_places(links, toolkit);
  return links;
}

std::optional<fs::path> moved_cccl(const Toolkit& toolkit) {
  const fs::path directory = toolkit.include / "cccl";
  return os::is_folder(directory) ? std::optional(directory) : std::nullopt;
}

std::optional<fs::path> moved_nvtx(const Toolkit& toolkit) {
  const fs::path directory = toolkit.include / "nvtx3";
  const bool has_moved =
      os::path_exists(directory / "nvToolsExt.h") && !os::path_exists(toolkit.include / "nvToolsExt.h");
  return has_moved ? std::optional(directory) : std::nullopt;
}

bool shows_old_places(const Policy& policy) {
  const Compat& compat = policy.compat.value;
  return compat.on_failure || !compat.listed.empty() || policy.host.cccl_headers.value;
}

std::string rooted_profile(const Toolkit& toolkit) {
  const std::string profile = os::read_file(toolkit.bin / "nvcc.profile").value_or("");
  return join(split(profile, "\n"), "", [&](std::string_view line) {
    const bool is_for_headers = has_substring(line, "INCLUDES");
    return replace_all(cat(line, '\n'), "$(TOP)", is_for_headers ? toolkit.root.native() : "$(TOP)");
  });
}

}  // namespace shim::project
