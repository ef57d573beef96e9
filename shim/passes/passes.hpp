#pragma once

#include "cures/table.hpp"
#include "facts/machine.hpp"
#include "passes/change.hpp"

// A pass looks at a command and proposes a Change, which may be empty. It throws an Error if the call must
// stop.

namespace shim::passes {

/// How a call has come, and what its earlier attempts have shown.
struct Circumstances {
  Strings cures = {};  ///< those that the policy lists, then those that failures have called for
  std::vector<fs::path> mirrors = {};
  fs::path absent_toolkit = {};  ///< the root of the nvcc that the build called, if there is none
};

struct Context {
  const Toolkit& toolkit;
  const Policy& policy;
  const Machine& machine;
  Work work;
  Circumstances circumstances = {};
};

/// Rules are many and each sees the last one's result, so these make their changes themselves.
std::vector<AppliedChange> follow_rules(const std::vector<Rule>& rules, Command& command,
                                        const Context& context);

Change replace_targets(const Command& command, const Context& context);
Change stand_in_for_native(const Command& command, const Context& context);
Change fit_targets_to_toolkit(const Command& command, const Context& context);
Change require_targets(const Command& command, const Context& context);
Change limit_ptx(const Command& command, const Context& context);
Change compact_targets(const Command& command, const Context& context);
Change drop_targets_from_query(const Command& command, const Context& context);
Change separate_family_twins(const Command& command, const Context& context);
Change share_generations(const Command& command, const Context& context);

/// What a build is told when its toolkit at `root` is replaced.
std::string absent_toolkit_note(const fs::path& root, const Toolkit& toolkit);
Change replace_absent_toolkit(const Command& command, const Context& context);
Change bypass_mirror_headers(const Command& command, const Context& context);

Change choose_host_compiler(const Command& command, const Context& context);
Change rejoin_comma_flags(const Command& command, const Context& context);
Change translate_host_flags(const Command& command, const Context& context);
Change translate_linker_flags(const Command& command, const Context& context);
Change disable_host_lto(const Command& command, const Context& context);
Change overlay_glibc_math(const Command& command, const Context& context);

/// Those that the circumstances name, and those that the objects of a link ask for.
std::vector<const cures::Cure*> cures_in_force(const Command& command, const Context& context);
std::vector<AppliedChange> follow_rules_of(const cures::Cure& cure, Command& command, const Context& context);
Change apply_cure(const cures::Cure& cure, const Command& command, const Context& context);

Change add_defines(const Command& command, const Context& context);
Change make_reproducible(const Command& command, const Context& context);
Change set_threads(const Command& command, const Context& context);
Change remove_jobserver(const Command& command, const Context& context);

}  // namespace shim::passes
