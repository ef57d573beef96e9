#pragma once

#include "facts/call.hpp"
#include "facts/change.hpp"
#include "targets/migration.hpp"

// Between a command's -gencode, -arch and -code and a list of targets, so that no pass sees a spelling.

namespace shim::inline facts {

/// The asker of the target that nvcc builds when none is named.
inline constexpr int kDefaultTarget = -2;

/// The targets that nvcc would build, each tagged with the index of the argument that asks for it.
/// A value that is no target at all is skipped, and so is left for nvcc to refuse.
Requests read_targets(const Call& call);

/// Adds to `change` the edits that turn `before`, as it was read, into `after`.
/// An argument whose targets are the same keeps its spelling.
void write_targets(Change& change, const Call& call, const Requests& before, const Requests& after);

}  // namespace shim::inline facts
