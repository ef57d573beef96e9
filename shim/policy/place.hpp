#pragma once

#include "base/text.hpp"

namespace shim::inline policy {

/// Where a value was set: a line of a file, or a variable or flag (line 0).
struct Place {
  std::string source;
  int line = 0;
};

inline std::string to_string(const Place& place) {
  return place.line > 0 ? cat(place.source, ':', place.line) : place.source;
}

}  // namespace shim::inline policy
