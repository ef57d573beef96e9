#pragma once

#include <functional>

#include "command/command.hpp"

namespace shim::inline command {

/// What nvcc was given.
struct NvccInput {
  Strings words;
  std::string prepend_flags = {};
  std::string append_flags = {};
  std::string ccbin = {};
};

/// Reads a call as nvcc does. Throws Unparsable.
Command parse_call(const NvccInput& call, const OptionsFileReader& read);

/// Reads words on their own, and opens no options file. Throws Unparsable.
Arguments parse_arguments(const Strings& words);

}  // namespace shim::inline command
