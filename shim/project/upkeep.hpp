#pragma once

#include "base/effects.hpp"
#include "plan/plan.hpp"

// Keeps the state directory from growing, and build trees from losing their mirror.

namespace shim::project {

/// How long a mirror, an overlay or a library stays after its last use.
inline constexpr std::chrono::days kUnusedLasts{90};

/// All that it takes to make `mirror` again, as files in `backups`.
PlannedFiles backup_of(const fs::path& mirror, const fs::path& backups);
/// Makes the mirrors of `backups` that are gone, and returns them. Throws an Error.
std::vector<fs::path> restore_mirrors(const fs::path& backups);

/// The trees that were configured under `run` or `env` with the toolkit in `prefix`, and are still there.
std::vector<fs::path> trees_configured_with(const fs::path& prefix);

/// Removes the long unused: mirrors that no tree holds, overlays and libraries.
void prune_state();

/// Notes the use of the mirror and the overlays that a call relies on, and the tree that it configures. A
/// call goes on where this cannot be done.
void keep_from_pruning(const plan::Plan& plan);

}  // namespace shim::project
