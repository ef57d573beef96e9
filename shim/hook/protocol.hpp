#pragma once

// What the shim and its preloaded library agree on.

namespace shim::hook {

/// The library hands these on to a program whose environment was cleared.
inline constexpr const char* kVariablePrefix = "NVCC_SHIM_";

/// Which programs to catch: one of the three words below.
inline constexpr const char* kCatchVariable = "NVCC_SHIM_CATCH";
inline constexpr const char* kCatchCompilers = "compilers";  ///< in a build: nvcc and the host compilers
inline constexpr const char* kCatchSteps = "steps";          ///< in nvcc: the programs that it drives
inline constexpr const char* kCatchNothing = "none";

/// The path of the shim. A caught exec becomes: PROGRAM --caught PATH ARGV0 ARGUMENTS...
inline constexpr const char* kProgramVariable = "NVCC_SHIM_PROGRAM";
inline constexpr const char* kCaughtFlag = "--caught";

/// Set by `run` and `env`: a mirror whose policy counts also for calls that come another way.
inline constexpr const char* kMirrorVariable = "NVCC_SHIM_MIRROR";
/// In that mirror: under this directory, the path of each absent nvcc that a build has called.
inline constexpr const char* kReplacedDirectory = ".nvcc-shim/replaced";

/// How Debian starts the full name of a native compiler.
#if defined(__x86_64__)
inline constexpr const char* kOwnTriplet = "x86_64-linux-gnu-";
#elif defined(__aarch64__)
inline constexpr const char* kOwnTriplet = "aarch64-linux-gnu-";
#else
inline constexpr const char* kOwnTriplet = "powerpc64le-linux-gnu-";
#endif

/// The file through which calls reach the `run` above them.
inline constexpr const char* kRunVariable = "NVCC_SHIM_RUN";
/// Starts a line of that file with the path of a program that could not take the library.
inline constexpr const char* kUnwatchedTag = "unwatched\t";

}  // namespace shim::hook
