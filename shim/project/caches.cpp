#include "project/caches.hpp"

#include "os/child.hpp"
#include "os/environment.hpp"

namespace shim::project {
namespace {

/// In a mirror.
constexpr const char* kCacheKeyFile = ".nvcc-shim/cache-key";

/// The variable takes the place of the setting in ccache's own files, so it has to repeat that.
Strings users_extra_files(const fs::path& ccache) {
  const os::Captured setting = os::capture({{ccache, "--get-config", "extra_files_to_hash"}});
  Strings files;
  for (const std::string_view file : split(setting.output, ":\n")) {
    if (setting.status == 0 && !file.ends_with(kCacheKeyFile)) files.emplace_back(file);
  }
  return files;
}

}  // namespace

EnvironmentChanges variables_for_ccache(const fs::path& mirror, const std::string& key) {
  const auto ccache = os::find_program("ccache");
  os::write_if_different(mirror / kCacheKeyFile, key);
  Strings files = ccache ? users_extra_files(*ccache) : Strings{os::variable("CCACHE_EXTRAFILES")};
  std::erase_if(files, [](const std::string& file) { return file.empty() || file.ends_with(kCacheKeyFile); });
  files.push_back(mirror / kCacheKeyFile);
  EnvironmentChanges changes = {{"CCACHE_NODEPEND", "1"}, {"CCACHE_EXTRAFILES", join(files, ":")}};
  if (!os::variable("CCACHE_DEPEND").empty()) changes["CCACHE_DEPEND"] = std::nullopt;
  return changes;
}

EnvironmentChanges variables_for_sccache(const std::string& key) {
  constexpr const char* kName = "SCCACHE_C_CUSTOM_CACHE_BUSTER";
  constexpr std::string_view kOurPart = "+nvcc-shim-";
  const std::string value = os::variable(kName);
  return {{kName, cat(value.substr(0, value.find(kOurPart)), kOurPart, key)}};
}

}  // namespace shim::project
