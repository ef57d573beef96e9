#pragma once

#include "targets/migration.hpp"

namespace shim::inline targets {

/// `a` and `f` targets have features of their own, and Tegra chips are a line of their own.
bool can_share_front_end(Arch arch);

/// A target that is compiled from the virtual architecture of a lower one.
struct SharedFrontEnd {
  Gpu asked;
  Gpu used;

  auto operator<=>(const SharedFrontEnd&) const = default;
};

/// Has the lowest virtual architecture of each generation serve the others. Each cubin stays, and PTX becomes
/// that of the lowest, which the same GPUs load.
std::vector<SharedFrontEnd> share_front_ends(Requests& requests);

}  // namespace shim::inline targets
