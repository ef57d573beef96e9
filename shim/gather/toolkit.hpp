#pragma once

#include "base/effects.hpp"
#include "facts/toolkit.hpp"

namespace shim::gather {

/// Asks the toolkit, or remembers its answers for as long as its files, and a script's variables, stay the
/// same.
Toolkit probe_toolkit(const fs::path& nvcc);

/// A call of the toolkit's own nvcc that the user's NVCC_* variables do not affect.
Invocation pristine_call(const Toolkit& toolkit, const Strings& arguments);

}  // namespace shim::gather
