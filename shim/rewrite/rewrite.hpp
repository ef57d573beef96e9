#pragma once

#include "rewrite/change.hpp"
#include "toolkit/machine.hpp"

namespace shim {

struct Rewrite {
  Command command;
  Work work;
  std::vector<AppliedChange> changes;
  Strings notes;  ///< lines for the build's output
  Images images_before;
  Images images_after;
};

/// Runs every pass. It does nothing but ask `machine`, and throws an Error if the call must stop.
Rewrite rewrite(Command command, const Toolkit& toolkit, const Policy& policy, const Machine& machine);

}  // namespace shim
