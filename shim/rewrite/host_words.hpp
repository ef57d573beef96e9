#pragma once

#include "nvcc/command.hpp"
#include "nvcc/words.hpp"

namespace shim {

/// The words in an argument that are meant for the host compiler: those of -Xcompiler, or an unknown option.
Strings host_words(const Argument& argument);

/// An argument that hands the host compiler exactly `word`.
Argument for_host_compiler(std::string_view word);

/// Whether nvcc passes unknown options on by itself.
bool forwards_unknown_options(const Command& command);

}  // namespace shim
