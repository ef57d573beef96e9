#pragma once

#include "passes/rewrite.hpp"

namespace shim::project {

/// A compiler cache behind the shim, and a call spelled so that the cache gets it right.
struct CompilerCache {
  fs::path program;
  bool has_server = false;  ///< sccache compiles in a process that is not ours
  Invocation invocation;
  fs::path dependency_file;  ///< that only the cache needs; to be removed afterwards
};

/// None if the policy has no launcher, or a cache cannot serve this call. Adds its change or warning to
/// `rewrite`.
std::optional<CompilerCache> plan_compiler_cache(passes::Rewrite& rewrite, const fs::path& nvcc,
                                                 const Toolkit& toolkit, const Policy& policy);

/// After a failure: whether the cache itself is out of order, and not the source.
bool is_out_of_order(const CompilerCache& cache);
std::string out_of_order_warning(const fs::path& program);

bool is_any_of(const Argument& argument, std::initializer_list<OptionName> names);
/// Whether a cache has to understand the option, which it does only in its short spelling.
bool is_read_by_caches(const Argument& argument);
/// -MD or -MMD.
bool writes_dependencies(const Command& command);

/// Differs between releases of the toolkit, but not between machines.
std::string toolkit_identity(const Toolkit& toolkit);

}  // namespace shim::project
