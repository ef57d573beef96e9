#pragma once

#include "passes/rewrite.hpp"

namespace shim::plan {

// A compiler cache in front of the shim keys an object on the build's own command, and knows nothing of what
// the shim makes of it. But it asks the shim to preprocess, and hashes the answer. So the shim adds to that
// answer a digest of what it would do to the compile and of all that the compile reads, and a mark that keeps
// the cache from skipping the question next time.

struct CacheMark {
  fs::path file;     ///< that holds the answer; empty for stdout
  std::string text;  ///< what decides the object, and that the cache cannot see
  /// `nvcc -E` shows a source as one target sees it, but this lists what the host and every target read.
  std::optional<Invocation> dependency_query = {};
};

/// For a call that is a compiler cache's request to preprocess.
std::optional<CacheMark> mark_for_cache_in_front(const passes::Rewrite& request);

/// For a cache that answers without asking: differs wherever the shim would make something else of a host
/// compile.
std::string key_for_caches_in_front(const Facts& facts);

}  // namespace shim::plan
