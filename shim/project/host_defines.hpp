#pragma once

#include "gather/setup.hpp"

// Host and device code must see the same defines. A host compile that comes through the shim gets them as -D.
// Any other reads them from a header in the mirror, which it reaches in one of two ways:
//   - by -include, which stays in a configured tree;
//   - by <stdc-predef.h> on the search path of the environment, which works whatever the build does with its
//     flags. GCC reads that file before each source, and glibc's headers read it for Clang.
// Nothing keeps that header current while the shim is not running. So outside `run`, every compile gets the
// defines that the header has.

namespace shim::project {

/// Leaves the header untouched if it is current, since dependency files name it. Throws an Error.
void write_host_defines(const fs::path& mirror, const Policy& policy);

/// Outside `run`, puts the defines of the header in place of those that were edited since it was written.
void hold_back_defines(gather::Setup& setup);

}  // namespace shim::project
