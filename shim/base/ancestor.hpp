#pragma once

#include "base/duration.hpp"

namespace shim::inline base {

/// This process, or one above it.
struct Ancestor {
  int parent = 0;
  std::string program = {};  ///< the name of its file
  Strings words = {};
  Duration start = {};      ///< since 1970, to a hundredth of a second
  std::string errors = {};  ///< the same for two whose stderr leads to one file; /dev/null by its name
};

}  // namespace shim::inline base
