#pragma once

#include "base/effects.hpp"
#include "scheduler/estimate.hpp"

namespace shim::scheduler {

/// What the command line of one of nvcc's steps tells.
struct StepCommand {
  StepKind kind;
  std::string target;  ///< such as 90a; empty for the host's steps
  fs::path output;
  /// It has a relative path, or writes the working directory into debug information.
  bool needs_working_directory = false;
};

/// None for what is not worth a wait: a question to the host compiler, or the host's link.
std::optional<StepCommand> read_step_command(const Invocation& step);

}  // namespace shim::scheduler
