#pragma once

#include "cures/diagnose.hpp"

namespace shim::cures {

/// The cures for errors that a compile of a PyTorch extension is bound to meet, by its source alone. An
/// attempt would first parse all of PyTorch's headers. Where in doubt, it gives none.
Remedies foresee(const Call& call);

}  // namespace shim::cures
