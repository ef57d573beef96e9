#pragma once

#include "gather/setup.hpp"
#include "passes/rewrite.hpp"
#include "project/compiler_cache.hpp"
#include "scheduler/job.hpp"

namespace shim::plan {

/// A call as the build made it, with what its earlier attempts have shown.
struct Attempt {
  Strings words;
  /// Set for a call of a host compiler: its path, and the argv[0] that it was given.
  std::optional<std::pair<fs::path, std::string>> host_compiler = {};
  fs::path absent_toolkit = {};  ///< the root of the nvcc that the build called, if there is none
  Strings cures = {};
  bool may_use_cache = true;
};

/// What the shim will do about one attempt. `--explain` shows it, and `execute` does it.
struct Plan {
  Invocation invocation;
  passes::Rewrite rewrite = {};
  std::string why_unchanged = {};  ///< set if the shim gave up on the call

  // Before it runs.
  PlannedFiles files = {};
  PlannedFiles cache_files = {};  ///< those that `--explain` may write too, so that its command can be run
  bool needs_mirror = false;      ///< the program is in the stable mirror, which may not exist yet

  // While it runs. With none of these, and nothing to do afterwards, the shim becomes the compiler.
  Hold hold = Hold::nothing;
  std::optional<scheduler::Job> job = {};  ///< it shares the machine with other calls
  EnvironmentChanges step_hook = {};       ///< sends nvcc's steps through the shim

  // After it has succeeded.
  std::vector<OutputEdit> output_edits = {};

  // After it has failed. A cure, or a cache that is out of order, leads to another attempt.
  bool is_diagnosed = false;
  bool may_cure = false;
  std::optional<project::CompilerCache> cache = {};

  bool runs_as_child() const {
    return hold != Hold::nothing || job || cache || !output_edits.empty() ||
           !rewrite.scratch_directory.empty();
  }
};

/// Writes nothing but caches of facts. Throws an Error if the call must stop.
Plan plan_call(const Attempt& attempt, const gather::Setup& setup);

/// The call as it came.
Plan plan_unchanged(const Attempt& attempt, const fs::path& nvcc, std::string why);

/// Why the shim must keep out of every call in this environment, if it must.
std::optional<std::string> reason_to_stand_aside();

}  // namespace shim::plan
