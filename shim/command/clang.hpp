#pragma once

#include "command/command.hpp"

// What the dialect of Clang's GPU modes has beyond GCC's.

namespace shim::inline command {

inline constexpr Option kOffloadArch{"offload-arch", "", Arity::value};
inline constexpr Option kNoOffloadArch{"no-offload-arch", "", Arity::value};
inline constexpr Option kIncludePtx{"cuda-include-ptx", "", Arity::value};
inline constexpr Option kNoIncludePtx{"no-cuda-include-ptx", "", Arity::value};
inline constexpr Option kCudaPath{"cuda-path", "", Arity::value};

inline Argument clang_argument(const Option& option, const std::string& value) {
  return {&option, value, {cat("--", option.long_name, '=', value)}};
}

/// Whether one of the words without a Meaning starts so.
bool has_word(const Command& command, std::initializer_list<std::string_view> starts);

/// CUDA or HIP, if Clang would take a command of kGcc or kClang for that; else none.
Language gpu_language_of(const Command& command);

/// A command of kGcc as one of kClang.
Command in_clangs_dialect(Command command);

}  // namespace shim::inline command
