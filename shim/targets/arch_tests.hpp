#pragma once

#include "targets/target.hpp"

namespace shim::inline targets {

/// A comparison of `__CUDA_ARCH__` with a number, in a source file.
struct ArchTest {
  int line = 0;
  std::string relation;  ///< as if the macro stood on the left
  int number = 0;

  bool holds_for(Gpu gpu) const;
};

std::string to_string(const ArchTest& test);

/// Takes any text, and passes over comments and strings.
std::vector<ArchTest> find_arch_tests(std::string_view source);

}  // namespace shim::inline targets
