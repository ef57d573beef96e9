#pragma once

#include "base/text.hpp"
#include "gather/arrival.hpp"
#include "gather/system_facts.hpp"
#include "plan/plan.hpp"

// The ways in which a call reaches the shim. Each ends as the compiler did, and returns only by an Error.

namespace shim::cli {

enum class Downloads { by_policy, none };

/// The facts of a call that has arrived, under `flags` too.
gather::SystemFacts facts_for(const gather::Arrival& arrival, Downloads downloads, const Layers& flags = {});
/// The first plan for a call, which may need a compiler from the store.
plan::Plan plan_with_store(Call& call, Downloads downloads);

/// Through a link named nvcc, which may lie in a mirror.
[[noreturn]] void enter_as_nvcc(Strings argv);

/// Through an exec that the preloaded library caught: `words` are the program's path and its whole argv.
[[noreturn]] void enter_caught(const Strings& words);

}  // namespace shim::cli
