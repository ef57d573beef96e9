#pragma once

#include "passes/passes.hpp"

namespace shim::passes {

/// Whether the policy asks for it, and the toolkit has said which options are its own.
bool translates_host_flags(const Context& context);

/// What nvcc would run for this command.
std::string host_compiler_name(const Command& command, const Toolkit& toolkit);

/// The words in an argument that are meant for the host compiler: those of -Xcompiler, or an unknown option.
Strings host_words(const Argument& argument);

/// An argument that hands the host compiler exactly `word`.
Argument for_host_compiler(std::string_view word);

/// Whether nvcc passes unknown options on by itself.
bool forwards_unknown_options(const Command& command);

}  // namespace shim::passes
