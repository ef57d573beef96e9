#pragma once

#include "targets/migration.hpp"

// The policy's adjustments to a list of supported targets.

namespace shim::inline targets {

/// The `named` targets, in which a GPU keeps the `a` and `f` targets by which the build served it. Source
/// for those may compile for the plain one too, and then do nothing.
Requests with_features_of(const Requests& asked, const Requests& named);

/// Adds what is missing to serve `required`, and returns the images that the toolkit cannot provide for.
Images add_required(Requests& requests, const Images& required, const Support& support);

/// Leaves PTX for the highest target only, and adds it if later GPUs can load it. A GPU that had nothing but
/// PTX of its own gets a cubin.
void keep_highest_ptx(Requests& requests);
void remove_ptx(Requests& requests);

/// Omits each cubin whose GPUs an older one serves.
void compact(Requests& requests);

/// Omits sm_100 beside sm_100f, which serves the same GPUs. nvcc refuses the pair.
void remove_family_twins(Requests& requests);

}  // namespace shim::inline targets
