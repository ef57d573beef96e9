#pragma once

#include "command/command.hpp"

namespace shim::inline command {

enum class Phase { preprocess, compile, device_link, link };

/// The work that a call asks for. One call can compile and link.
struct Work {
  Strings inputs;
  int sources = 0;
  int cxx_sources = 0;  ///< CUDA and HIP count
  int cuda_sources = 0;
  int hip_sources = 0;
  std::vector<Phase> phases;  ///< none for a query such as --version

  bool includes(Phase phase) const { return contains(phases, phase); }
};

Work describe_work(const Command& command);

/// -c, -dc or -dw.
bool stops_at_objects(const Command& command);

/// -dc or -rdc=true.
bool is_relocatable(const Command& command);

/// -shared, also if only the host compiler is told.
bool makes_shared_library(const Command& command);

/// Such as gnu++17, also if only the host compiler is told; empty if the command names none.
std::string_view standard_in(const Argument& argument);
std::string_view standard_in(const Command& command);

}  // namespace shim::inline command
