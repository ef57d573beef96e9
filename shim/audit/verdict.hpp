#pragma once

#include <set>

#include "audit/coverage.hpp"
#include "audit/scan.hpp"

namespace shim {

using Needs = std::set<Need>;

/// Whether a GPU that only some of a library's kernels serve counts as served.
enum class PartialRule { automatic, allow, fail };

/// The required GPUs that one binary fails. One with no device code fails none.
Needs missing_from(const Binary& binary, const Needs& required, PartialRule rule);

struct Verdict {
  Needs required;
  PartialRule rule = PartialRule::automatic;
  /// What some binary fails; everything if there is no device code at all, as after a build that fell back to
  /// the CPU.
  Needs missing;
  /// A line for each failure, and for each gap that was let pass.
  Strings messages;
};

Verdict judge(const Scan& scan, const Needs& required, PartialRule rule);

}  // namespace shim
