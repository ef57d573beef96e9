#pragma once

#include <span>

#include "cures/symptoms.hpp"
#include "policy/policy.hpp"
#include "policy/presets.hpp"

// The cures and the advice of policy/compat/*.yaml. docs/old-source.md describes each key.

namespace shim::cures {

/// What must be true of a failed call, besides its symptoms.
enum class Condition {
  none,
  raised_target,    ///< the shim replaced a target by a higher one
  targets_below_9,  ///< every target is
  no_standard,      ///< the call has no -std
  named_standard,
  host_standard,       ///< it gives -std to nvcc's host compiler, and none to nvcc
  links_cuda,          ///< it is nvcc's, or names the runtime library
  bundled_cccl,        ///< a Thrust or CUB comes after the toolkit's directory on the include path
  early_library,       ///< an -l comes before an object or an archive
  no_runtime,          ///< the opposite of links_cuda
  repeated_variables,  ///< its objects have variables to merge, or it compiles C as well
  flags_kept,          ///< the policy has host.flags: keep
  without_shim,        ///< never: the shim has seen to it, and only the troubleshooting page needs the row
};

/// What cures and advice have in common: when they apply.
struct Row {
  Place place;
  std::optional<VersionRange> cuda;
  Symptoms symptoms;
  Strings unless;  ///< names, as in `symptoms`, that point to another cause
  Condition condition = Condition::none;
  std::string example;  ///< an error that it answers

  bool holds_for(Version release) const { return !cuda || cuda->includes(release); }
};

enum class Language { any, cxx, cuda };
enum class ToolkitPart { none, headers, cccl, cccl_ahead, libraries };

struct Cure : Row {
  std::string name;
  std::string note;  ///< for the build's output; `{}` stands for what was met
  std::string summary;
  Strings needs;                ///< other cures that come with it
  bool is_last_resort = false;  ///< tried only if no other row explains the failure
  bool is_guess = false;        ///< a last resort whose attempt is forgotten if it fails too
  bool is_per_file = false;     ///< it would harm files that build without it
  Language only = Language::any;
  bool comes_with_cccl_headers = false;  ///< that key of the policy allows it, whatever `compat` says

  /// By path. Those of its folder, and a wrapper for each header in `before` and `after`.
  std::map<std::string, std::string> headers;
  Strings forced_includes;
  Strings defines;
  Strings host_flags;
  int least_standard = 0;    ///< 17 for C++17
  int default_standard = 0;  ///< for a call that names none
  bool follows_host_standard = false;
  Strings edits;  ///< of the files between nvcc's steps

  std::vector<Rule> rules;  ///< for nvcc
  /// Shown to the call. Only what is there counts as a symptom.
  ToolkitPart search = ToolkitPart::none;

  /// Each -l to those that replace it. One that ends in `?` is left out if the toolkit lacks it.
  std::map<std::string, Strings> libraries;
  bool repeats_libraries = false;
  bool merges_variables = false;  ///< see common_variables.hpp
  Strings added_libraries;
  Strings link_flags;  ///< as GCC spells them
  struct {
    std::string source;   ///< the text of a C file
    std::string symbol;   ///< the start of the names whose users need it
    Strings flags;        ///< for the linker
    std::string marker;   ///< the symbol by which a cured object asks for all this
    std::string warning;  ///< `{}` stands for the shared libraries that call `symbol` uncured
  } link;

  bool suits(const Command& command, const Work& work) const;  ///< by the language of its sources
  bool changes_compile() const;
  bool changes_link() const;
};

struct Advice : Row {
  std::string cause;  ///< `{}` stands for what was met
  std::string step;
};

/// Every cure's marker starts so.
inline constexpr std::string_view kMarkerPrefix = "nvcc_shim_run_must_link_";

struct Table {
  std::vector<Cure> cures;
  std::vector<Advice> advice;

  /// Null if there is none.
  const Cure* find(std::string_view name) const;
  /// Those that the names stand for and those that they need, in the table's order.
  std::vector<const Cure*> with_needs(const Strings& names) const;
};

/// Throws an Error at `place` unless the built-in table has a cure of that name.
void check_cure_name(const std::string& name, const Place& place);

/// `files` are named as those of policy/compat/ are. Throws an Error.
Table read_table(std::span<const BuiltInFile> files);

/// The built-in table. It is read at the first call, which a compile that works does not make.
const Table& compat_table();

}  // namespace shim::cures
