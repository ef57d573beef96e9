#pragma once

#include <functional>

#include "journal/records.hpp"
#include "os/child.hpp"
#include "plan/step.hpp"

namespace shim::execute {

/// Runs a step with its output held back. `Pruning` is for its record.
using StepRunner = std::function<os::Exit(const plan::StepPlan&, journal::Pruning)>;

/// Runs cicc on its pruned input, and again on the whole if that fails. The host compile that follows is made
/// to fail if it launches a kernel that cicc has not compiled. Throws an Error if `check` finds a difference.
os::Exit run_with_pruning(const plan::StepPlan& plan, const StepRunner& run);

/// Whether a call has to be made again without pruning, since its host compile has failed after it.
bool has_failed_after_pruning(const std::vector<journal::StepRecord>& steps);

}  // namespace shim::execute
