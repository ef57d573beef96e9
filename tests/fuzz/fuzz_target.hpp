#pragma once

#include <map>

#include "testing.hpp"

namespace shim {

/// One parser under test. `run` may get any bytes, and states its invariants with doctest's CHECK.
struct FuzzTarget {
  void (*run)(std::string_view input);
  Strings (*seeds)();  ///< where libFuzzer starts, and what the unit tests replay
};

inline std::map<std::string, FuzzTarget>& fuzz_targets() {
  static std::map<std::string, FuzzTarget> targets;
  return targets;
}

/// For the initialiser of a constant at the end of each target's file.
inline bool register_fuzz_target(const std::string& name, FuzzTarget target) {
  return fuzz_targets().emplace(name, target).second;
}

/// For parsers that read files. It lasts as long as the process.
inline const Scratch& fuzz_scratch() {
  static const Scratch scratch;
  return scratch;
}

}  // namespace shim
