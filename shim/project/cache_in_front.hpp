#pragma once

#include <functional>

#include "gather/setup.hpp"
#include "passes/rewrite.hpp"

// A compiler cache in front of the shim keys an object on the build's own command, and knows nothing of what
// the shim makes of it. But it asks the shim to preprocess, and hashes the answer. So the shim adds to that
// answer a digest of what it would do to the compile and of all that the compile reads, and a mark that keeps
// the cache from skipping the question next time.

namespace shim::project {

/// Rewrites the words of another call as this one's were.
using NvccRewriter = std::function<passes::Rewrite(const Strings& words)>;

/// For a call that is a compiler cache's request to preprocess.
std::optional<OutputEdit> mark_for_cache_in_front(const passes::Rewrite& request, const gather::Setup& setup,
                                                  const NvccRewriter& rewrite_call);

/// For a cache that answers without asking: differs wherever the shim would make something else of a host
/// compile.
std::string key_for_caches_in_front(const gather::Setup& setup);

/// The file name of the program that started this one.
std::string name_of_parent();

}  // namespace shim::project
