#pragma once

#include "base/ancestor.hpp"
#include "base/resources.hpp"
#include "facts/toolkit.hpp"
#include "policy/policy.hpp"

namespace shim::inline facts {

/// Set by `run` and `env` where the user has named a toolkit: the directory of its programs.
inline constexpr const char* kChosenToolkitVariable = "NVCC_SHIM_CHOSEN_TOOLKIT";

/// Set by `run`: when it began, by the clock of files, and what its stderr leads to.
inline constexpr const char* kRunOriginVariable = "NVCC_SHIM_RUN_ORIGIN";

/// Set by `run` and `env`: the directory of Thrust, CUB and libcu++ that they have given to host compilers.
inline constexpr const char* kOwnCcclVariable = "NVCC_SHIM_CCCL";

/// Beside the file of kRunVariable: lines of a cure's name, a tab and a directory's fingerprint.
inline constexpr const char* kSpreadCuresEnding = ".cures";

struct Mirrors {
  std::optional<fs::path> entered;  ///< the one that the call came through
  std::vector<fs::path> in_force;   ///< that one, and then that of the `run` or `env` above
  bool has_own_policy = false;      ///< the user has laid something over the defaults
};

struct FileStatus {
  bool is_plain = false;
  ByteSize size;
  Duration modified = {};  ///< since 1970
};

/// A compiler cache.
struct Launcher {
  fs::path program;
  bool has_server = false;   ///< sccache compiles in a process that is not ours
  std::string release = {};  ///< known only for sccache
  bool is_down = false;      ///< it broke down a moment ago
};

/// Where the shim keeps what a call needs.
enum class Area {
  overlays,  ///< dependency files name these, so they outlive a cleared cache
  options,
  steps,
  runtime,
};

/// All that a pass or a plan may know besides the command. Most calls need few of the answers, so each is
/// found when it is first asked for. Those given here are a bare machine's, which a test overrides.
class Facts {
 public:
  virtual ~Facts() = default;

  virtual const Policy& policy() const = 0;
  virtual DocumentReader document_reader() const { return parse_document; }
  /// Empty if it is not set.
  virtual std::string variable(const char* /*name*/) const { return {}; }
  /// 0 is this process, and 1 its parent.
  virtual std::optional<Ancestor> ancestor(int /*level*/) const { return {}; }

  /// Those that earlier calls in this directory have passed on, under this `run`.
  virtual Strings spread_cures() const { return {}; }

  virtual const Toolkit& toolkit() const = 0;
  /// The toolkit's, by the path that it was found under.
  virtual fs::path nvcc() const { return toolkit().nvcc; }
  /// Differs between releases of the toolkit, but not between machines.
  virtual std::string toolkit_identity() const { return {}; }
  virtual std::optional<InstalledTorch> torch() const { return {}; }
  virtual std::optional<Launcher> launcher() const { return {}; }

  virtual Mirrors mirrors() const { return {}; }
  /// Whether this user's `run` or `env` has made it. Root, who installs from a user's tree, writes nothing
  /// there.
  virtual bool is_stable(const fs::path& /*mirror*/) const { return false; }
  /// The one that has the links which the toolkit lacks. It need not exist yet.
  virtual fs::path mirror_with_libraries() const { return {}; }

  virtual std::optional<HostCompiler> compiler(const std::string& /*name*/) const { return {}; }
  virtual std::vector<HostCompiler> compilers() const { return {}; }
  virtual bool fails_unsupported(const HostCompiler& /*compiler*/, const HostCompiler& /*control*/) const {
    return true;
  }
  /// What a Clang prints for -### with these words.
  virtual std::string dry_run(const fs::path& /*clang*/, const Strings& /*words*/) const { return {}; }
  /// The functions on which the C library and the toolkit disagree.
  virtual Strings clashing_math(const HostCompiler& /*compiler*/, const Strings& /*header_flags*/) const {
    return {};
  }

  virtual Gpus gpus() const { return {}; }
  virtual Resources resources() const { return {}; }
  virtual bool huge_pages_need_asking() const { return false; }

  /// Free of links; none for a path that leads nowhere.
  virtual std::optional<fs::path> real_path_of(const fs::path& /*path*/) const { return {}; }
  virtual std::optional<FileStatus> status_of(const fs::path& /*path*/) const { return {}; }
  /// None for anything but a plain file that can be read.
  virtual std::optional<std::string> text_of(const fs::path& /*path*/) const { return {}; }
  virtual Strings names_in(const fs::path& /*directory*/) const { return {}; }
  /// The symbols that start with `prefix` in an object or a library, defined or not.
  virtual Strings symbols_in(const std::string& /*file*/, std::string_view /*prefix*/) const { return {}; }
  /// Those that a shared library defines for others.
  virtual Strings exports_of(const std::string& /*file*/, std::string_view /*prefix*/) const { return {}; }

  /// It is made when a plan is executed.
  virtual std::optional<fs::path> directory(Area /*area*/) const { return {}; }
  /// Where a call can have a directory to itself.
  virtual std::optional<fs::path> scratch_path(std::string_view /*call*/) const { return {}; }
  /// The machine, the user and the working directory.
  virtual std::string whereabouts() const { return {}; }
  /// What sends nvcc's steps through the shim.
  virtual std::optional<Preload> step_hook() const { return {}; }
};

}  // namespace shim::inline facts
