#pragma once

#include <map>
#include <optional>
#include <string>

#include "object/bytes.hpp"

// Until release 10, GCC made `int x;` in C a common symbol, and the linker merged those of one name. An
// object that was compiled since can be given that meaning afterwards, in its table of symbols alone. Each
// function takes an object or a static library. It finds nothing in any other file, or in a damaged one.

namespace shim::object {

/// All definitions of one name.
struct Definitions {
  int count = 0;
  std::uint64_t size = 0;  ///< of the largest
  std::uint64_t alignment = 1;
};

using Variables = std::map<std::string, Definitions, std::less<>>;

/// Adds the global variables that it defines.
void add_variables_of(Bytes file, Variables& variables);

/// A copy in which each variable that may have been `int x;`, and has a twin in `all`, is common. None if it
/// has no such one.
std::optional<std::string> with_common_variables(Bytes file, const Variables& all);

}  // namespace shim::object
