#pragma once

#include "command/command.hpp"

namespace shim::inline command {

// The programs that nvcc runs.

/// In the order of nvcc's phases.
enum class StepKind : std::uint8_t {
  preprocess,
  cudafe,
  cicc,
  ptxas,
  nvlink,
  host,
  whole,  ///< a call whose steps are not seen, such as a build's own host compile
};

inline constexpr std::size_t kStepKinds = static_cast<std::size_t>(StepKind::whole) + 1;

std::string to_string(StepKind kind);

/// What the command line of one of them tells.
struct Step {
  StepKind kind;
  std::string target;  ///< such as 90a; empty for the host's steps
  fs::path output;
  /// What nvcc has preprocessed for it. Empty if the user gave preprocessed input, which is not ours to edit.
  fs::path preprocessed;
  std::string source;  ///< as the user named it
  /// What cudafe++ writes for the host compiler, and the launchers that cicc writes for it to include. There
  /// is a stub for each target, and a host source for one of them.
  fs::path host_source = {};
  fs::path stub = {};
  fs::path module_id = {};  ///< the file with the name that internal symbols get
  bool is_relocatable = false;
  bool is_for_lto = false;  ///< it writes what the device link will optimise
  /// It has a relative path, or writes the working directory into debug information.
  bool needs_working_directory = false;
};

/// None for what is not worth a wait: a question to the host compiler, or the host's link.
std::optional<Step> describe_step(const fs::path& program, const Command& command);

}  // namespace shim::inline command
