#pragma once

#include "base/effects.hpp"

// Compilers chase pointers through gigabytes, and are faster on huge pages. Many kernels give those only to
// a program that asks, and no compiler does.

namespace shim::os {

bool huge_pages_need_asking();

// Speed is all that is at stake, so this does nothing where the library cannot be written or loaded.

void ask_for_huge_pages(Invocation& compiler);

}  // namespace shim::os
