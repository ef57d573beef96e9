#pragma once

#include <optional>
#include <string>

// PTX from source that was written for warps in lock step, as GPUs before 7.0 ran them. Each edit keeps the
// lines.

namespace shim::cures {

/// What the restored `__shfl` leaves in the PTX, and add_warp_masks too.
inline constexpr std::string_view kLockStepRegister = "nvcc_shim_lanes";

/// With a function's name after it, the symbol by which a link knows that the function needs lock step.
inline constexpr std::string_view kReliesOnLockStep = "nvcc_shim_lock_step_";

/// Gives each `shfl` and `vote` that lacks `.sync` the mask of the threads that execute it.
std::string add_warp_masks(std::string_view ptx);

/// From 7.0 on, the threads of a warp come together again after a branch, except after a loop that reads
/// volatile memory or an atomic's result. Names a function in `masked` PTX that may shuffle or vote after
/// such a loop.
std::optional<std::string_view> function_that_needs_lock_step(std::string_view masked);

/// The word after `.target`, as a view into `ptx`; empty if there is none.
std::string_view ptx_target(std::string_view ptx);

/// Whether a function stores to volatile shared memory and then loads from another address there, with no
/// barrier between. That is how the threads of a warp passed values to each other.
bool exchanges_without_barrier(std::string_view ptx);

/// Whether no thread can leave its warp's path or see what another does.
bool is_straight(std::string_view ptx);

/// The same PTX for an older `target`. Below 7.0, ptxas and the driver keep warps in lock step on every GPU.
/// A device link may not, so each function in which that would matter gets its kReliesOnLockStep.
std::string with_target(std::string_view ptx, std::string_view target);

/// Gives each kernel that has no bounds of its own a limit on registers.
std::string with_register_limit(std::string_view ptx, int limit);

}  // namespace shim::cures
