#pragma once

#include "os/child.hpp"
#include "scheduler/step_command.hpp"

// steps.launcher: cicc and ptxas on other machines.

namespace shim::scheduler {

struct Cluster {
  Strings launcher;
  int jobs = 1;
  fs::path directory = {};  ///< for one call's intermediate files, where every node sees them
};

/// What tells nvcc and its steps of the cluster, or that there is none.
EnvironmentChanges cluster_variables(const std::optional<Cluster>& cluster);
/// What those have told this step.
std::optional<Cluster> cluster_of_step();

bool can_run_remotely(const StepCommand& command);
Invocation launched(const Cluster& cluster, const Invocation& step, const StepCommand& command);

/// What went wrong with a launched step, if anything did. The fault may be the source's.
std::optional<std::string> find_fault(const os::Exit& exit, const StepCommand& command);

}  // namespace shim::scheduler
