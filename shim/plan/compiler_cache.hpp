#pragma once

#include "passes/rewrite.hpp"

namespace shim::plan {

/// A compiler cache behind the shim, and a call spelled so that the cache gets it right.
struct CompilerCache {
  Launcher launcher;
  Invocation invocation;
  fs::path dependency_file = {};  ///< that only the cache needs; to be removed afterwards
};

/// None if the policy has no launcher, or a cache cannot serve this call. Adds its change or warning to
/// `rewrite`.
std::optional<CompilerCache> plan_compiler_cache(passes::Rewrite& rewrite, const fs::path& nvcc);

std::string out_of_order_warning(const fs::path& program);

}  // namespace shim::plan
