#pragma once

#include <set>

#include "facts/call.hpp"

// written_for: what a call shows of its project's era, and what that means for its device code.

namespace shim::inline facts {

/// The first GPU whose warps do not run in lock step.
inline constexpr Gpu kVolta{70};

/// False for a probe, which must get the true answer, and where the policy wants no old defaults.
bool has_era(const Call& call);

/// The policy's word, or else what the call's targets and paths show.
Era era_of(const Call& call);

/// For `Call::named`, before any pass. `native` and `all` choose none.
std::set<Gpu> named_architectures(const Call& call);
/// The virtual architectures that the command now compiles for.
std::set<Gpu> built_architectures(const Call& call);

/// Whether the build names targets on both sides of 7.0.
bool is_for_both_eras(const Call& call);

/// Whether the call's device code was meant for lock step, and is now built for another target. For a host
/// compile: whether that is so for a file of its link.
bool is_raised_from_lock_step(const Call& call);

}  // namespace shim::inline facts
