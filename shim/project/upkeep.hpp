#pragma once

#include "base/effects.hpp"

// Keeps the state directory from growing, and build trees from losing their mirror.

namespace shim::project {

/// How long a mirror, an overlay or a library stays after its last use.
inline constexpr std::chrono::days kUnusedLasts{90};

/// A file whose text changes daily. Writing it gives `directory` the time of its last use.
PlannedFile mark_of_use(const fs::path& directory);

/// Keeps `mirror` for as long as the directory `tree` exists.
PlannedFile hold_for_tree(const fs::path& mirror, const fs::path& tree);

/// All that it takes to make `mirror` again, as files in `backups`.
PlannedFiles backup_of(const fs::path& mirror, const fs::path& backups);
/// Makes the mirrors of `backups` that are gone, and returns them. Throws an Error.
std::vector<fs::path> restore_mirrors(const fs::path& backups);

/// Removes the long unused: mirrors that no tree holds, overlays and libraries.
void prune_state();

}  // namespace shim::project
