#pragma once

#include <optional>
#include <string>

#include "base/byte_size.hpp"

// Takes out of cicc's input what cannot bear on device code. docs/architecture.md says why each rule holds.

namespace shim::prune {

inline constexpr ByteSize kLargestInput = mebibytes(256);

struct Pruned {
  std::string text;  ///< in which all that stays has its line and its column
  int percent_gone;  ///< of the tokens
};

/// How many of its bytes come from libraries other than the toolkit's. It is much quicker than pruning.
std::size_t size_of_host_libraries(std::string_view preprocessed);

/// None for a text that is over the limit, or cannot be read for certain. Time and memory are linear.
std::optional<Pruned> prune(std::string_view preprocessed);

}  // namespace shim::prune
