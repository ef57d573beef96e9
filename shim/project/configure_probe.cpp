#include "project/configure_probe.hpp"

#include "os/files.hpp"

namespace shim::project {
namespace {

constexpr std::string_view kProbeNames[] = {
    "conftest", "cmTC_", "CMakeCCompiler", "CMakeCXXCompiler", "CMakeCUDACompiler", "sanitycheck"};
constexpr std::string_view kProbeDirectories[] = {"CMakeFiles/cmTC_", "/CMakeTmp/",   "/CMakeScratch/",
                                                  "meson-private/",   ".sconf_temp/", ".conf_check_"};

bool belongs_to_probe(std::string_view path) {
  const std::string_view name = path.substr(path.rfind('/') + 1);
  return std::ranges::any_of(kProbeNames, [name](auto start) { return name.starts_with(start); }) ||
         std::ranges::any_of(kProbeDirectories, [path](auto part) { return has_substring(path, part); });
}

}  // namespace

bool is_configure_probe(const passes::Rewrite& rewrite) {
  return rewrite.work.is_cmake_probe || belongs_to_probe(output_of(rewrite.command)) ||
         std::ranges::any_of(rewrite.work.inputs, belongs_to_probe);
}

fs::path tree_being_configured() {
  const std::string here = cat(os::real_path("."), '/');
  return here.substr(0, std::min({here.find("/CMakeFiles/"), here.find("/meson-private/"), here.size() - 1}));
}

}  // namespace shim::project
