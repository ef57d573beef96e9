#pragma once

#include "passes/rewrite.hpp"

namespace shim::project {

/// Whether a build system makes the call to learn what compiles: CMake, autoconf, Meson, SCons or waf.
bool is_configure_probe(const passes::Rewrite& rewrite);

/// For such a call: the top of the build tree.
fs::path tree_being_configured();

}  // namespace shim::project
