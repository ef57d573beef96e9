#pragma once

#include "facts/call.hpp"
#include "facts/change.hpp"

namespace shim::passes {

/// An rpath, for a link that takes a shared library from a toolkit of the store.
Change add_run_path(const Call& call);

}  // namespace shim::passes
