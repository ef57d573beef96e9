#pragma once

#include "facts/toolkit.hpp"

// From 2.41 on, glibc declares functions such as cospi that CUDA has always had, but as noexcept. With a
// toolkit that does not expect this, no CUDA file compiles.

namespace shim::gather {

/// The functions that the toolkit and the C library declare differently, as a trial compile shows.
/// `header_flags` are the build's flags for the host compiler that could lead it to another C library.
Strings clashing_math_functions(const Toolkit& toolkit, const HostCompiler& compiler,
                                const Strings& header_flags = {});

}  // namespace shim::gather
