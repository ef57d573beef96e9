#pragma once

#include "command/command.hpp"

namespace shim::inline command {

enum class Phase { preprocess, compile, device_link, link };

/// The work that a call asks for. One call can compile and link.
struct Work {
  Strings inputs;
  int sources = 0;
  int cuda_sources = 0;
  std::vector<Phase> phases;  ///< none for a query such as --version
  /// CMake is reading this call's verbose output to learn about the compiler.
  bool is_cmake_probe = false;

  bool includes(Phase phase) const { return contains(phases, phase); }
};

Work describe_work(const Command& command);

/// -c, -dc or -dw.
bool stops_at_objects(const Command& command);

}  // namespace shim::inline command
