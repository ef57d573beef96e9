#include "project/build_environment.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include "base/error.hpp"
#include "base/quoting.hpp"
#include "facts/mirror_layout.hpp"
#include "gather/discovery.hpp"
#include "gather/mirror_record.hpp"
#include "gather/stable_mirror.hpp"
#include "gather/system_facts.hpp"
#include "hook/protocol.hpp"
#include "os/environment.hpp"
#include "os/planned_files.hpp"
#include "os/preload.hpp"
#include "project/caches.hpp"
#include "project/cmake.hpp"
#include "project/make.hpp"
#include "project/mirror.hpp"
#include "project/pytorch.hpp"
#include "project/toolkit_links.hpp"
#include "project/upkeep.hpp"

namespace shim::project {
namespace {

/// Whether the user did, and not only a mirror.
bool names_toolkit(const gather::Setup& setup) {
  const auto& [named, place] = setup.policy.toolkit;
  return !named.empty() && named != "none" && !named.ends_with(gather::kMirroredNvcc);
}

/// Empty entries stay, as they stand for the working directory.
template <class Condition>
Strings entries_except(const std::string& path, Condition is_dropped) {
  Strings entries;
  for (std::size_t start = 0; !path.empty() && start <= path.size();) {
    const std::size_t end = std::min(path.find(':', start), path.size());
    if (std::string entry = path.substr(start, end - start); !is_dropped(entry))
      entries.push_back(std::move(entry));
    start = end + 1;
  }
  return entries;
}

class BuildEnvironment {
 public:
  BuildEnvironment(fs::path mirror, const gather::Setup& setup, const BuildCommand& build)
      : mirror_(std::move(mirror)),
        earlier_(os::variable(hook::kMirrorVariable)),
        setup_(setup),
        build_(build) {}

  EnvironmentChanges compose() && {
    intercept();
    pass_on_policy();
    if (setup_.toolkit.nvcc != gather::kNoNvcc) {
      set_path();
      name_toolkit();
    }
    changes_.merge(variables_for_cmake(mirror_, setup_, build_, catches_compilers_));
    reach_unseen_compiles();
    changes_.merge(variables_for_pytorch(mirror_, setup_, build_));
    const gather::SystemFacts facts(setup_);
    changes_.merge(variables_for_kernel_caches(facts));
    const std::string key = plan::key_for_caches_in_front(facts);
    changes_.merge(variables_for_ccache(mirror_, key));
    changes_.merge(variables_for_sccache(key));
    return std::move(changes_);
  }

 private:
  void set(const char* name, const std::string& value) {
    if (!value.empty() || !os::variable(name).empty())
      changes_[name] = value.empty() ? std::nullopt : std::optional(value);
  }

  void intercept() {
    const Intercept wish = setup_.policy.intercept.value;
    if (wish == Intercept::off) changes_.merge(os::without_preload());
    if (wish == Intercept::off || (wish == Intercept::automatic && !build_.is_known())) return;
    auto preload = os::plan_preload(hook::kCatchCompilers);
    if (!preload) return;
    os::write_planned(preload->library);
    utimensat(AT_FDCWD, preload->library.path.c_str(), nullptr, 0);  // its last use
    changes_.merge(preload->environment);
    catches_compilers_ = true;
  }

  void pass_on_policy() {
    changes_[hook::kMirrorVariable] = mirror_;
    // The mirror has recorded these. Left set, they would override the flags that were laid over them.
    for (const char* name : gather::kSettingVariables) set(name, "");
    // Empty and not unset, or sccache's server would supply those of the build that started it.
    changes_[gather::kTunedRecordVariable] = record_tuning(mirror_, setup_);
    changes_[kChosenToolkitVariable] =
        names_toolkit(setup_) ? setup_.toolkit.bin.native() : os::variable(kChosenToolkitVariable);
  }

  void set_path() {
    const std::string path = os::variable("PATH");
    Strings entries =
        entries_except(path.empty() ? "/usr/local/bin:/usr/bin:/bin" : path, [&](const std::string& entry) {
          return entry == mirror_ / "bin" || (!earlier_.empty() && entry == earlier_ / "bin") ||
                 is_old_place_for_cmake(entry);
        });
    entries.insert(entries.begin(), mirror_ / "bin");
    for (const fs::path& directory : old_places_for_cmake(mirror_, setup_)) {
      if (!contains(directory.native(), ':')) entries.push_back(directory);
    }
    changes_["PATH"] = join(entries, ":");
  }

  /// The user's value may be a command line, such as "ccache nvcc -ccbin g++-12".
  std::string with_our_nvcc(const std::string& line) const {
    std::string ours = mirror_ / "bin/nvcc";
    for (const std::string_view word : split(line, " \t")) {
      if (fs::path(word).filename() != "nvcc" || os::is_program(line)) continue;
      return std::string(line).replace(static_cast<std::size_t>(word.data() - line.data()), word.size(),
                                       ours);
    }
    return ours;
  }

  /// A makefile's own default may hold flags, or name another toolkit or no toolkit at all. Where its nvcc is
  /// caught anyway, it keeps that.
  bool keeps_default(const std::string& name, const std::string& value) const {
    const std::string users = os::variable(name.c_str());
    if (!users.empty() && (earlier_.empty() || !users.starts_with(earlier_.native()))) return false;
    if (name == "NVCC") return contains(value, ' ') || !names_toolkit(setup_);
    return !names_toolkit(setup_) && os::is_folder(value) &&
           os::real_path(fs::path(value) / "bin/nvcc") != setup_.toolkit.nvcc;
  }

  void name_toolkit() {
    for (const char* name : {"CUDA_HOME", "CUDA_PATH"}) changes_[name] = mirror_;
    for (const char* name : {"CUDACXX", "NVCC"}) changes_[name] = with_our_nvcc(os::variable(name));
    changes_["CUDA_NVCC_EXECUTABLE"] = mirror_ / "bin/nvcc";
    if (!catches_compilers_ || !build_.is_known()) return;
    for (const auto& [name, value] : makefile_defaults(build_, {"CUDA_HOME", "CUDA_PATH", "NVCC"})) {
      if (keeps_default(name, value)) changes_[name] = std::nullopt;
    }
  }

  static std::string flags_for(const fs::path& mirror, const std::string& cccl, bool has_defines) {
    // The build systems do not agree on quoting, so a path that needs it is left to the search path.
    return cat(has_defines ? cat("-include ", mirror / kHostDefinesHeader, ' ') : "",
               !cccl.empty() && is_shell_safe(cccl) ? cat("-idirafter", cccl, ' ') : "");
  }

  /// Puts `ours` in the place of an earlier mirror's flags.
  void set_flags(const char* name, const std::string& ours) {
    std::string flags = os::variable(name) + ' ';
    for (const std::string& earlier :
         {flags_for(earlier_, "", true), flags_for({}, os::variable(kOwnCcclVariable), false)}) {
      if (!earlier.empty()) flags = replace_all(flags, earlier, "");
    }
    if (const std::string value(trim(ours + flags)); value != trim(os::variable(name))) set(name, value);
  }

  /// Puts `ours`, if any, last, and takes an earlier mirror's out.
  template <class Condition>
  void set_search_path(const char* name, const std::string& ours, Condition is_earlier) {
    Strings entries = entries_except(os::variable(name), is_earlier);
    if (!ours.empty()) entries.push_back(ours);
    if (const std::string path = join(entries, ":"); path != os::variable(name)) set(name, path);
  }

  /// The defines and Thrust, for compiles that do not come through the shim. The search path reaches all in
  /// this environment, and the flags stay in a configured tree.
  void reach_unseen_compiles() {
    const Policy& policy = setup_.policy;
    const std::string cccl =
        policy.host.cccl_headers.value ? moved_cccl(setup_.toolkit).value_or("").native() : "";
    const std::string earlier_cccl = os::variable(kOwnCcclVariable);
    set(kOwnCcclVariable, cccl);
    for (const char* name : {"C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"})
      set_search_path(name, cccl,
                      [&](const std::string& entry) { return !entry.empty() && entry == earlier_cccl; });
    // A file may get its first define later, and this shell must then see it.
    const bool shows_header = !policy.defines.empty() || (!policy.files.empty() && !catches_compilers_);
    set_search_path(kHostDefinesVariable, shows_header ? mirror_ / kHostDefinesDirectory : "",
                    [](const std::string& entry) { return entry.ends_with(kHostDefinesDirectory); });

    // To set these is to displace a makefile's default, such as -O2, and some packages record them.
    const std::string flags = flags_for(mirror_, cccl, !policy.defines.empty());
    set_flags("CPPFLAGS", !catches_compilers_ || build_.mentions({"configure", "meson"}) ? flags : "");
    // CMake reads no CPPFLAGS, and a project with a toolchain file of its own does not take ours.
    const bool is_cmake = build_.mentions({"cmake"}) && !build_.mentions({"--build"});
    const bool has_toolchain = changes_.contains("CMAKE_TOOLCHAIN_FILE") && changes_["CMAKE_TOOLCHAIN_FILE"];
    for (const char* name : {"CFLAGS", "CXXFLAGS"}) set_flags(name, is_cmake && !has_toolchain ? flags : "");
  }

  fs::path mirror_;
  fs::path earlier_;  ///< the mirror of a `run` or `env` above this one
  const gather::Setup& setup_;
  const BuildCommand& build_;
  bool catches_compilers_ = false;
  EnvironmentChanges changes_;
};

Strings restore_lost_mirrors(const BuildCommand& build) {
  Strings notes;
  for (const fs::path& backups : backups_of_cmake_trees(build)) {
    try {
      for (const fs::path& mirror : restore_mirrors(backups)) {
        write_files_for_cmake(mirror, setup_of_mirror(mirror));
        notes.push_back(
            cat("the mirror ", mirror, " of a configured tree was gone, and has been made again"));
      }
    } catch (const Error& error) {
      notes.push_back(
          cat("warning: a configured tree has lost its mirror; configure it afresh (", error.what(), ')'));
    }
  }
  return notes;
}

}  // namespace

PreparedBuild prepare_build(const gather::Setup& setup, const BuildCommand& build) {
  const fs::path mirror = make_stable_mirror(setup);
  write_files_for_cmake(mirror, setup);
  Strings notes = restore_lost_mirrors(build);
  EnvironmentChanges environment = BuildEnvironment(mirror, setup, build).compose();
  if (std::string kept = names_toolkit(setup) ? warning_of_kept_toolkit(build, setup.toolkit) : "";
      !kept.empty()) {
    notes.push_back(std::move(kept));
    environment[kChosenToolkitVariable] = "";  // so that no compile says it again
  }
  prune_state();
  if (std::string warning = warning_for_pytorch(build, setup); !warning.empty())
    notes.push_back(std::move(warning));
  return {mirror, std::move(environment), RenewedStamps(stamps_beside(mirror), setup.layers, build),
          std::move(notes)};
}

void update_mirror(const fs::path& mirror) {
  const gather::Setup setup = setup_of_mirror(mirror);
  if (!gather::is_stable_mirror(mirror)) {
    make_mirror(mirror, setup);
    return;
  }
  write_files_for_cmake(make_stable_mirror(setup, mirror), setup);
  [[maybe_unused]] const RenewedStamps for_good(stamps_beside(mirror), gather::gather_layers({}, {}),
                                                BuildCommand({}));
}

}  // namespace shim::project
