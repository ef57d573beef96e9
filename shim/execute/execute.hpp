#pragma once

#include "plan/plan.hpp"

namespace shim::execute {

/// Writes the files that a plan needs before it runs. Throws an Error.
void prepare(const plan::Plan& plan, const gather::Setup& setup);
/// The part of that which goes into the user's cache.
void write_cache_files(const plan::Plan& plan);

/// Does what `plan`, the plan for `attempt`, says, and then any further attempts. The user sees the output of
/// the last, and this process ends as that one did.
[[noreturn]] void execute(plan::Attempt attempt, plan::Plan plan, const gather::Setup& setup);

}  // namespace shim::execute
