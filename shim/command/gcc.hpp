#pragma once

#include "command/nvcc_parser.hpp"
#include "command/nvcc_printer.hpp"

// The command line of GCC and Clang. It is read into nvcc's own types, under the names of nvcc's options that
// mean the same, so that one pass serves both kinds of compiler.

namespace shim::inline command {

/// Every argument keeps its words. A value is what nvcc would have been given: a list of one quoted item.
/// Throws Unparsable.
Command parse_host_call(const Strings& words, const OptionsFileReader& read);

/// The words that mean `command`. A response file that no pass touched stays as it is. If a long one
/// was touched, the words go into a new one, since they may be too many for a command line.
Strings print_host_command(const Command& command, const OptionsFileWriter& write = {});

/// The argument by which `command`'s driver gets exactly `text` for an option: define-macro, undefine-macro,
/// include-path, system-include, pre-include, library-path, library, std, linker-options (one word for the
/// linker) or compiler-options (one word for the host compiler).
Argument spell_for(const Command& command, OptionName name, const std::string& text);

}  // namespace shim::inline command
