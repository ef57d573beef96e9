#pragma once

#include "base/effects.hpp"

// Compilers chase pointers through gigabytes, and are faster on huge pages. Many kernels give those only to
// a program that asks, and no compiler does.

namespace shim::os {

bool huge_pages_need_asking();

// Speed is all that is at stake, so these do nothing where the library cannot be written or loaded.

void ask_for_huge_pages(Invocation& compiler);

/// nvcc itself would gain nothing, and a step on a cluster may not see the library.
void offer_huge_pages_to_steps(Invocation& nvcc);
Invocation with_offered_huge_pages(Invocation step);

}  // namespace shim::os
