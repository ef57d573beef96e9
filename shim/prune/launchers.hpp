#pragma once

#include "prune/outline.hpp"

namespace shim::prune {

/// For each declaration, whether it may lead the compiler to instantiate a kernel or a device variable.
std::vector<bool> find_launchers(const Source& source, const Outline& outline);

}  // namespace shim::prune
