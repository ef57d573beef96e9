#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "plan/product.hpp"

namespace shim::execute {

/// A product that a link needs in another meaning.
struct Remake {
  plan::Product product;
  std::string name;     ///< for the user
  std::string key;      ///< of its record
  std::string meaning;  ///< differs between any two results
  /// A shared library is loaded from its own place, and so is replaced there.
  fs::path library = {};
};

/// Where the result is, for any but a shared library. It stays for later links. Throws an Error.
fs::path stand_in_for(const Remake& remake);

/// Does nothing where that has been done. Throws an Error that says why it cannot be.
void make_again(const Remake& remake, const Era& era, const Facts& facts);

/// Makes those at once that it can, and leaves the others for `make_again` to explain.
void make_side_by_side(const std::vector<Remake>& remakes, const Era& era, const Facts& facts);

/// A static library like `original` with these members, each a name and its content. Throws an Error.
fs::path stand_in_library(const fs::path& original,
                          const std::vector<std::pair<std::string, std::string_view>>& members);

}  // namespace shim::execute
