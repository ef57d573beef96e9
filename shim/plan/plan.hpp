#pragma once

#include "plan/cache_in_front.hpp"
#include "plan/compiler_cache.hpp"
#include "plan/step.hpp"

namespace shim::plan {

/// What the shim will do about one attempt at a call. `--explain` shows it, and execute/ does it.
struct Plan {
  passes::Rewrite rewrite;
  Invocation invocation = {};
  std::string why_unchanged = {};  ///< set if the shim gave up on the call

  // Before it runs.
  PlannedFiles files = {};
  PlannedFiles cache_files = {};  ///< those that go when they have not been used for a month
  PlannedFiles records = {};      ///< for later builds; the call goes on without them
  bool needs_mirror = false;      ///< it names the stable mirror, which may not exist yet

  // While it runs. With none of these, and nothing to do afterwards, the shim becomes the compiler.
  Hold hold = Hold::nothing;
  std::optional<Job> job = {};        ///< it shares the machine with other calls
  EnvironmentChanges step_hook = {};  ///< sends nvcc's steps through the shim
  StepOrders step_orders = {};        ///< which the hook carries

  // After it has succeeded.
  std::vector<OutputEdit> output_edits = {};
  std::optional<CacheMark> cache_mark = {};

  // After it has failed. A cure, or a cache that is out of order, leads to another attempt.
  bool is_diagnosed = false;
  bool may_cure = false;
  std::optional<CompilerCache> cache = {};

  bool runs_as_child() const {
    return hold != Hold::nothing || job || cache || cache_mark || !output_edits.empty() ||
           !rewrite.scratch_directory.empty();
  }
};

/// Throws an Error if the call must stop.
Plan plan_call(const Call& call);

}  // namespace shim::plan
