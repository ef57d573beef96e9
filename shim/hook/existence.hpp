#pragma once

namespace shim::hook {

/// Whether this process belongs to a build whose compilers are caught, and is not one of nvcc's.
bool is_in_build();

bool is_make();

}  // namespace shim::hook
