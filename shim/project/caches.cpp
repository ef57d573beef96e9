#include "project/caches.hpp"

#include "base/digest.hpp"
#include "os/child.hpp"
#include "os/environment.hpp"
#include "policy/keys.hpp"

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

/// Such a compile has one target, which the policy's lists leave alone, and `auto` cures only what would
/// fail.
bool can_change_kernels(const Policy& policy) {
  return !policy.defines.empty() || !policy.rules.empty() || !policy.cures.empty() ||
         !policy.compat.value.listed.empty() || policy.written_for.value.mode == Choice<Version>::pinned;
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

EnvironmentChanges variables_for_kernel_caches(const Facts& facts) {
  constexpr std::pair<const char*, const char*> kCaches[] = {{"DG_JIT_CACHE_DIR", "~/.deep_gemm"},
                                                             {"CUPY_CACHE_DIR", "~/.cupy/kernel_cache"}};
  constexpr std::string_view kOurPart = "/nvcc-shim-policy-";
  EnvironmentChanges changes;
  for (const auto& [name, usual] : kCaches) {
    const std::string value = os::variable(name);
    const std::string users = value.substr(0, value.find(kOurPart));
    if (can_change_kernels(facts.policy())) {
      changes[name] = cat(users.empty() ? fs::path(os::expand_home(usual)) : fs::path(users), kOurPart,
                          fingerprint(output_digest(facts.policy(), kNvcc) + facts.toolkit_identity()));
    } else if (users != value) {
      changes[name] = users == os::expand_home(usual) ? std::nullopt : std::optional(users);
    }
  }
  return changes;
}

}  // namespace shim::project
