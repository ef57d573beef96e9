#pragma once

#include <functional>

#include "command/command.hpp"

namespace shim::inline command {

/// What nvcc was given.
struct Call {
  Strings words;
  std::string prepend_flags = {};
  std::string append_flags = {};
  std::string ccbin = {};
};

/// The content of an options file, if it can be read without using it up.
using OptionsFileReader = std::function<std::optional<std::string>(const std::string& path)>;

/// Reads a call as nvcc does. Throws Unparsable.
Command parse_call(const Call& call, const OptionsFileReader& read);

/// The reader for real files. It leaves a pipe alone, whose content the compiler would lose.
std::optional<std::string> read_options_file(const std::string& path);

/// `parse_call` with this process's variables and files.
Command read_call(const Strings& words);

/// Reads words on their own, and opens no options file. Throws Unparsable.
Arguments parse_arguments(const Strings& words);

}  // namespace shim::inline command
