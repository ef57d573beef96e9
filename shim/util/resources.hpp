#pragma once

#include "util/byte_size.hpp"

namespace shim {

/// What this process may use now.
struct Resources {
  int cores = 1;
  ByteSize total_memory;
  ByteSize free_memory;
};

Resources measure_resources();

}  // namespace shim
