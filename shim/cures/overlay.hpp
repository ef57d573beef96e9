#pragma once

#include "base/effects.hpp"

namespace shim::cures {

/// Headers, or links, that a compiler is shown in front of those of the system and the toolkit.
struct Overlay {
  fs::path directory;
  PlannedFiles files;  ///< by their whole paths
};

/// Places `files`, which have relative paths, in a directory under `root` that is named after its content.
/// So its path is a true key for a compiler cache, and concurrent calls can only write the same.
Overlay plan_overlay(const fs::path& root, PlannedFiles files);

/// The header that hides glibc's declarations of math `functions` which the toolkit declares in another way.
PlannedFile glibc_math_header(const Strings& functions);

}  // namespace shim::cures
