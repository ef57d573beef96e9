#pragma once

#include <span>

#include "cures/actions.hpp"
#include "cures/symptoms.hpp"
#include "policy/policy.hpp"
#include "policy/presets.hpp"

// The cures and the advice of policy/compat/*.yaml, and of users' policies. The manual describes each key.

namespace shim::cures {

/// What cures and advice have in common: when they apply.
struct Row {
  Place place;
  Condition when;
  Symptoms symptoms;
  Strings unless;       ///< names, as in `symptoms`, that point to another cause
  std::string example;  ///< an error that it answers
};

struct Cure : Row {
  std::string name;
  std::string note;  ///< for the build's output; `{}` stands for what was met
  std::string summary;
  Strings needs;                ///< other cures that come with it
  bool is_last_resort = false;  ///< tried only if no other row explains the failure
  bool is_guess = false;        ///< a last resort whose attempt is forgotten if it fails too
  bool is_per_file = false;     ///< it would harm files that build without it
  bool spreads =
      false;           ///< once a file has needed it, the later ones of its directory and `run` start with it
  Condition tried_if;  ///< for a failure alone, and not where the cure is listed
  std::optional<Condition> allowed_if;  ///< then it is tried whatever `compat` says
  std::optional<Condition> by_default;  ///< then a call that has an era gets it from the start
  std::optional<Condition> whole_link;  ///< of a link's files for which this holds, all have it or none
  std::optional<Version> last_in;  ///< a project that needs it was written for this release at the latest
  bool shows_lock_step = false;    ///< and for warps in lock step
  /// Errors that it silences too. It is tried only if each of those is a symptom, and no fault of the
  /// project's.
  Strings forgives;
  std::vector<const Action*> actions;

  /// By path. Those of its folder, and a wrapper for each header in `before` and `after`.
  std::map<std::string, std::string> headers;
  Strings forced_includes;
  Strings defines;
  Strings host_flags;
  int least_standard = 0;    ///< 17 for C++17
  int default_standard = 0;  ///< for a call that names none

  std::vector<Rule> rules;  ///< for nvcc

  /// Each -l to those that replace it. One that ends in `?` is left out if the toolkit lacks it.
  std::map<std::string, Strings> libraries;
  Strings added_libraries;
  Strings link_flags;  ///< as GCC spells them
  struct {
    std::string source;   ///< the text of a C file
    std::string symbol;   ///< the start of the names whose users need it
    Strings flags;        ///< for the linker
    std::string marker;   ///< the symbol by which a cured object asks for all this
    std::string warning;  ///< `{}` stands for the shared libraries that call `symbol` uncured
  } link;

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

enum class Rows {
  all,
  defaults,  ///< the cures that have `by_default` and those of the same file that they need, with no symptoms
};

/// `files` are named as those of policy/compat/ are. Throws an Error.
Table read_table(std::span<const BuiltInFile> files, Rows rows = Rows::all,
                 DocumentReader read_document = parse_document);

/// The built-in rows and the policy's own, which a compile that works does not need. Throws an Error for a
/// fault in those, or for a listed cure that there is not.
std::shared_ptr<const Table> table_of(const Policy& policy, DocumentReader read_document = parse_document);

/// The built-in Rows::defaults, which every call of an old project reads.
std::shared_ptr<const Table> table_of_defaults(DocumentReader read_document = parse_document);

/// Throws the Errors of `table_of`, and costs nothing for a policy that can have none.
void check_cures(const Policy& policy, DocumentReader read_document = parse_document);

}  // namespace shim::cures
