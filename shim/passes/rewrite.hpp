#pragma once

#include "facts/call.hpp"
#include "facts/change.hpp"

namespace shim::passes {

/// A call after the passes, and what they did to it.
struct Rewrite : Call {
  std::vector<AppliedChange> changes = {};
  Images images_before = images_of(asked);
  Images images_after = {};

  // What the changes need besides.
  PlannedFiles files = {};
  std::map<fs::path, fs::path> stand_ins = {};
  fs::path scratch_directory = {};

  /// Makes the change to the command, and keeps what goes with it.
  void take(Change change);
};

/// Runs every pass that is for the call. Throws an Error if the call must stop.
Rewrite rewrite(Call call);

/// What the policy's targets make of a compile that asks for all.
Rewrite rewrite_all_targets(const Facts& facts);

}  // namespace shim::passes
