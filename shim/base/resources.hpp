#pragma once

#include <string>

#include "base/byte_size.hpp"

namespace shim::inline base {

/// What this process may use now, under its CPU affinity and the limits of its control groups.
struct Resources {
  int cores = 1;
  ByteSize total_memory;
  ByteSize free_memory;
  std::string memory_group =
      {};  ///< the control group or Slurm job that sets `total_memory`; empty if the machine does
};

}  // namespace shim::inline base
