#pragma once

#include <map>

#include "base/byte_size.hpp"
#include "base/path.hpp"
#include "base/version.hpp"
#include "policy/condition.hpp"
#include "policy/place.hpp"
#include "targets/target_list.hpp"

namespace shim::inline policy {

inline constexpr int kPolicyVersion = 1;

template <class T>
struct Setting {
  T value{};
  Place place = {};
};

enum class Unsupported { migrate, drop, error };
enum class PtxPolicy { keep, highest, none };
enum class HostFlags { translate, keep };
enum class FrontEndSharing { none, generation };
enum class Intercept { automatic, on, off };

enum class Prune { off, on, check };
enum class Install { ask, always, never };

/// `auto`, `keep`, or a value of the user's.
template <class T>
struct Choice {
  enum Mode { automatic, keep, pinned } mode = automatic;
  T pin{};
};

/// Which cures of old source a compile gets.
struct Compat {
  bool on_failure = false;
  Strings listed = {};  ///< applied from the start
};

/// With neither, the toolkit's own.
struct ReportedVersion {
  std::optional<Version> fixed = {};
  bool follows_torch = false;
};

struct MemoryBudget {
  int percent = 0;  ///< of the machine's memory; 0 if `size` is given
  ByteSize size;

  ByteSize of(ByteSize total) const {
    return percent > 0 ? ByteSize{total.bytes / 100 * unsigned(percent)} : size;
  }
};

/// In a rule, a value is a wildcard pattern, and an option with no value matches any.
struct Rule {
  struct Replacement {
    Argument pattern;
    Arguments arguments;
  };

  std::string name;
  Place place;
  Condition when;

  std::vector<Replacement> replacements;  ///< `remove` is a replacement with nothing
  Arguments additions;
};

/// A cure or a row of advice of the user's own, as it was written. cures/table.hpp reads it.
struct OwnRow {
  Value fields;
  std::map<std::string, std::string> files = {};  ///< those that it names, from the folder of its name
};

/// The values of all layers, merged. The defaults are in policy/default.yaml, and not here.
struct Policy {
  Setting<std::string> toolkit;
  Setting<Install> install;

  struct {
    Setting<Unsupported> unsupported;
    Setting<TargetList> only;
    Setting<TargetList> require;
    Setting<TargetList> native;
    Setting<PtxPolicy> ptx;
    Setting<bool> compact;
    Setting<FrontEndSharing> share;
  } targets;

  struct {
    Setting<Choice<std::string>> compiler;
    Setting<HostFlags> flags;
    Setting<bool> cccl_headers;
  } host;

  std::vector<Setting<std::string>> defines;  ///< NAME or NAME=VALUE
  struct {
    Setting<Strings> launcher;  ///< the words before a step that runs elsewhere; none to run all here
    Setting<int> jobs;
    Setting<std::string> directory;
    Setting<bool> huge_pages;
    Setting<Prune> prune;
  } steps;
  Setting<Compat> compat;
  Setting<Choice<Version>> written_for;  ///< `keep` is spelled `now`
  Setting<Intercept> intercept;
  Setting<Choice<int>> threads;
  Setting<MemoryBudget> memory;
  Setting<std::string> launcher;  ///< empty for none
  Setting<ReportedVersion> report_version;
  Setting<bool> reproducible;
  Setting<bool> quiet;
  std::vector<Rule> rules;
  std::vector<OwnRow> cures;
  std::vector<OwnRow> advice;

  /// The text of each file that was read, for a mirror to keep.
  std::map<fs::path, std::string> files;
};

/// The name in NAME, NAME=VALUE or NAME(ARGUMENT)=VALUE.
inline std::string_view macro_name(std::string_view definition) {
  return definition.substr(0, definition.find_first_of("=("));
}

}  // namespace shim::inline policy
