#include "project/ccache.hpp"

#include "base/digest.hpp"
#include "os/child.hpp"
#include "os/directories.hpp"
#include "os/environment.hpp"
#include "project/cache_in_front.hpp"

namespace shim::project {
namespace {

/// In a mirror.
constexpr const char* kCacheKeyFile = ".nvcc-shim/cache-key";

/// Named after the object, so that an explained command is the very one that runs.
fs::path private_dependency_file(const passes::Rewrite& rewrite) {
  const auto directory = os::runtime_directory();
  const Argument* output = rewrite.command.last("output-file");
  const fs::path object =
      os::real_path(output != nullptr ? output->value : cat(fs::path(rewrite.work.inputs[0]).stem(), ".o"));
  return directory ? *directory / (fingerprint(object.native()) + ".d") : fs::path();
}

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

Argument spell_for_ccache(const Argument& argument) {
  // In depend mode ccache watches only the headers that the dependency file names.
  if (argument.is("generate-nonsystem-dependencies-with-compile"))
    return make_argument("generate-dependencies-with-compile");
  if (is_read_by_caches(argument)) return make_argument(*argument.option, argument.value);
  // ccache would take the value in "-Xptxas -O3" or "-Xcompiler -Werror" for an option, and move or drop it.
  Argument joined = argument;
  if (argument.words.size() == 2 && !argument.option->has(kGlues) && !argument.value.empty())
    joined.words = {cat(argument.words[0], '=', argument.words[1])};
  return joined;
}

bool use_depend_mode(CompilerCache& cache, passes::Change& change, const passes::Rewrite& rewrite,
                     const Toolkit& toolkit) {
  cache.invocation.environment["CCACHE_DEPEND"] = "1";
  if (!os::variable("CCACHE_NODEPEND").empty())
    cache.invocation.environment["CCACHE_NODEPEND"] = std::nullopt;
  // ccache looks only at the file that it runs, which may be a script.
  change.additions.push_back(make_argument("define-macro", "NVCC_SHIM_TOOLKIT_" + toolkit_identity(toolkit)));
  if (writes_dependencies(rewrite.command)) return true;
  cache.dependency_file = private_dependency_file(rewrite);
  change.additions.push_back(make_argument("generate-dependencies-with-compile"));
  change.additions.push_back(make_argument("dependency-output", cache.dependency_file));
  return !cache.dependency_file.empty();
}

EnvironmentChanges variables_for_ccache(const fs::path& mirror, const gather::Setup& setup) {
  const auto ccache = os::find_program("ccache");
  os::write_if_different(mirror / kCacheKeyFile, key_for_caches_in_front(setup));
  Strings files = ccache ? users_extra_files(*ccache) : Strings{os::variable("CCACHE_EXTRAFILES")};
  std::erase_if(files, [](const std::string& file) { return file.empty() || file.ends_with(kCacheKeyFile); });
  files.push_back(mirror / kCacheKeyFile);
  EnvironmentChanges changes = {{"CCACHE_NODEPEND", "1"}, {"CCACHE_EXTRAFILES", join(files, ":")}};
  if (!os::variable("CCACHE_DEPEND").empty()) changes["CCACHE_DEPEND"] = std::nullopt;
  return changes;
}

}  // namespace shim::project
