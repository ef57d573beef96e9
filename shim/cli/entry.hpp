#pragma once

#include "base/text.hpp"
#include "gather/arrival.hpp"
#include "gather/system_facts.hpp"

// The ways in which a call reaches the shim. Each ends as the compiler did, and returns only by an Error.

namespace shim::cli {

/// The facts of a call that has arrived, under `flags` too.
gather::SystemFacts facts_for(const gather::Arrival& arrival, const Layers& flags = {});

/// Through a link named nvcc, which may lie in a mirror.
[[noreturn]] void enter_as_nvcc(Strings argv);

/// Through an exec that the preloaded library caught: `words` are the program's path and its whole argv.
[[noreturn]] void enter_caught(const Strings& words);

}  // namespace shim::cli
