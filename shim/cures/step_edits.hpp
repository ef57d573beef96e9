#pragma once

// The names of what is done to the files between nvcc's steps. execute/step_edits.cpp does it.

namespace shim::cures {

inline constexpr const char* kOwnFunctions = "own-functions";
inline constexpr const char* kCudaNamespace = "cuda-namespace";

inline constexpr const char* kMasks = "warp-masks";        ///< and lock step for a file that lacked any
inline constexpr const char* kMasksAlone = "masks-alone";  ///< lock step only where masks are not enough
inline constexpr const char* kLockStep = "lock-step";
/// For a PTX file, which its reader may expect to name the target that was asked for.
inline constexpr const char* kLockStepWhereNeeded = "lock-step-where-needed";
inline constexpr const char* kLimitRegisters = "registers-";  ///< then the count

// These change nothing. They fail the step on what would compile and then go wrong, so that a cure is tried.
inline constexpr const char* kWatchMasks = "watch-masks";
inline constexpr const char* kWatchExchanges = "watch-exchanges";

}  // namespace shim::cures
