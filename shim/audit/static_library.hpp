#pragma once

#include "audit/bytes.hpp"

namespace shim {

struct LibraryMember {
  std::string_view name;
  /// None in a thin archive, where the name is a path from the archive's directory.
  std::optional<Bytes> content;
};

bool is_static_library(Bytes start);

/// Views of the members of an `ar` archive: GNU, thin or BSD. Throws an Error if it is damaged.
std::vector<LibraryMember> read_static_library(Bytes file);

}  // namespace shim
