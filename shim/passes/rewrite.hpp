#pragma once

#include "facts/machine.hpp"
#include "passes/passes.hpp"

namespace shim::passes {

struct Rewrite {
  Command command;
  Work work;
  std::vector<AppliedChange> changes;
  Strings notes;  ///< lines for the build's output
  Images images_before;
  Images images_after;
  Strings cures;  ///< that were asked for

  // What the changes need besides.
  PlannedFiles files;
  fs::path scratch_directory;
  Strings step_edits;

  /// Makes the change to the command, and keeps what goes with it.
  void take(Change change, const Policy& policy);
};

/// Runs every pass that is for the command's driver. It does nothing but ask `machine`, and throws an Error
/// if the call must stop.
Rewrite rewrite(Command command, const Toolkit& toolkit, const Policy& policy, const Machine& machine,
                Circumstances circumstances = {});

}  // namespace shim::passes
