#pragma once

#include "gather/setup.hpp"
#include "passes/rewrite.hpp"

// A build hands $(CUDA_HOME) to its compilers, and a program must not name the mirror that this is.

namespace shim::project {

/// Leads a program's library path, and a -D with a path for NVRTC, to the toolkit itself.
passes::Change keep_mirror_out_of_program(const passes::Rewrite& rewrite, const gather::Setup& setup);

/// nvlink writes each -L into the program. So it gets the toolkit's own libraries, and only the host linker
/// those that a mirror adds, which a toolkit from wheels needs unasked.
passes::Change link_through_mirror(const passes::Rewrite& rewrite, const gather::Setup& setup);

}  // namespace shim::project
