#pragma once

#include "cures/draft.hpp"

// The actions that give device code the architecture that it was written for.

namespace shim::cures {

/// `__CUDA_ARCH__` and the limit on registers of the newest target that the build has named, if that is below
/// 7.0. A build that names none gets the default of CUDA 12.
void show_named_architecture(Draft& draft);
/// `__CUDA_ARCH__` of the last GPUs that ran in lock step.
void show_pascal(Draft& draft);

void keep_lock_step(Draft& draft);
void mask_warp_instructions(Draft& draft);

/// Tells a host file which architectures the device code of its link was shown.
void tell_architectures(Draft& draft);

}  // namespace shim::cures
