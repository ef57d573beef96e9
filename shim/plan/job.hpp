#pragma once

#include "project/compiler_cache.hpp"
#include "scheduler/job.hpp"

namespace shim::plan {

/// Whether a call compiles or links, and is no dry run.
bool builds_something(const passes::Rewrite& rewrite);

/// Whether a second attempt would find the same inputs, and do nothing twice.
bool can_run_again(const passes::Rewrite& rewrite);

/// None for a call that needs no share of the machine.
std::optional<scheduler::Job> plan_job(const passes::Rewrite& rewrite,
                                       const std::optional<project::CompilerCache>& cache,
                                       const Policy& policy, const Machine& machine);

}  // namespace shim::plan
