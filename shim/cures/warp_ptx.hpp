#pragma once

// PTX from source that was written for warps in lock step, as GPUs before 7.0 ran them. Each edit keeps the
// lines.

namespace shim::cures {

/// What the restored `__shfl` leaves in the PTX, and add_warp_masks too.
inline constexpr std::string_view kLockStepRegister = "nvcc_shim_lanes";

/// Gives each `shfl` and `vote` that lacks `.sync` the mask of the threads that execute it.
std::string add_warp_masks(std::string_view ptx);

/// From 7.0 on, the threads of a warp come together again after a branch, except after a loop that reads
/// volatile memory or an atomic's result. Names a function in `masked` PTX that may shuffle or vote after
/// such a loop.
std::optional<std::string_view> function_that_needs_lock_step(std::string_view masked);

/// The word after `.target`, as a view into `ptx`; empty if there is none.
std::string_view ptx_target(std::string_view ptx);

/// The same PTX for `.target sm_60`, which makes ptxas and the driver keep warps in lock step on every GPU.
/// Nothing if the target is below 7.0 already.
std::optional<std::string> in_lock_step(std::string_view ptx);

}  // namespace shim::cures
