#pragma once

#include "facts/call.hpp"

namespace shim::passes {

/// Whether the policy asks for it, and the toolkit has said which options are its own.
bool translates_host_flags(const Call& call);

/// An argument that hands the host compiler exactly `word`.
Argument for_host_compiler(std::string_view word);

/// Whether nvcc passes unknown options on by itself.
bool forwards_unknown_options(const Command& command);

}  // namespace shim::passes
