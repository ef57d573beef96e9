#pragma once

#include "plan/step.hpp"
#include "scheduler/supervise.hpp"

// The two ways into the scheduler: one for a call, and one for each of its steps, in a process of its own.

namespace shim::scheduler {

/// Runs a job within its share of the machine. Where the calls have no place to meet, it just runs.
Outcome schedule_call(const plan::Job& job, Invocation invocation, Hold hold, const Observer& observer);

/// Runs one of a job's steps, here or on the cluster, with its output held back. None, with nothing done, if
/// it is not to be scheduled.
std::optional<os::Exit> schedule_step(const plan::StepPlan& plan, journal::Pruning pruning);

/// Whether this process is a step of a scheduled call, which then learns how it went.
bool is_step_scheduled();

void add_measurements(journal::CallRecord& call, const std::optional<plan::Job>& job, const Outcome& outcome);

}  // namespace shim::scheduler
