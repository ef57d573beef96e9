#pragma once

#include "gather/setup.hpp"
#include "plan/plan.hpp"
#include "plan/step.hpp"

namespace shim::execute {

/// Writes the files that a plan's command names. Throws an Error.
void prepare(const plan::Plan& plan, const gather::Setup& setup);

/// Does what `plan`, the plan for `call`, says, and then any further attempts. The user sees the output of
/// the last, and this process ends as that one did.
[[noreturn]] void execute_call(Call call, plan::Plan plan, const gather::Setup& setup);

/// Ends as the step did.
[[noreturn]] void execute_step(const plan::StepPlan& plan);

}  // namespace shim::execute
