#pragma once

#include "command/step.hpp"
#include "os/child.hpp"
#include "plan/job.hpp"

// steps.launcher: cicc and ptxas on other machines.

namespace shim::scheduler {

Invocation launched(const plan::Cluster& cluster, const Invocation& step, const Step& command);

/// What went wrong with a launched step, if anything did. The fault may be the source's.
std::optional<std::string> find_fault(const os::Exit& exit, const Step& command);

}  // namespace shim::scheduler
