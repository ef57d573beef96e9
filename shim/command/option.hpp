#pragma once

#include <cstdint>
#include <string_view>

namespace shim::inline command {

enum class Arity : std::uint8_t {
  flag,
  value,           ///< the last occurrence wins
  optional_value,  ///< takes the next word unless that is an option
  list,            ///< split at commas; occurrences add up
};

enum OptionTrait : std::uint8_t {
  kGlues = 1U << 0U,         ///< the value may follow the short name directly: -DNAME
  kQuery = 1U << 1U,         ///< the compiler prints an answer and builds nothing
  kNoLink = 1U << 2U,        ///< the compiler stops before linking
  kPreprocesses = 1U << 3U,  ///< the compiler stops before compiling
  kOneTarget = 1U << 4U,     ///< the output holds code for a single target
  kUndocumented = 1U << 5U,  ///< missing from --help
  kAlsoHostFlag = 1U << 6U,  ///< on a toolkit that lacks it, the word is meant for the host compiler
};

/// What an option says, in the same words for every compiler.
enum class Meaning : std::uint8_t {
  none,  ///< only its own dialect knows it
  compile,
  preprocess,
  shared,
  dry_run,
  verbose,
  version,
  language,
  standard,
  output,
  write_dependencies,
  dependency_file,
  options_file,
  define,
  undefine,
  include_path,
  system_include,
  forced_include,
  library_path,
  library,
  linker_flag,
  host_flag,  ///< a word for GCC or Clang
};

/// A row in the table of a dialect.
struct Option {
  std::string_view long_name;
  std::string_view short_name;
  Arity arity;
  unsigned traits = 0;
  Meaning meaning = Meaning::none;
  std::string_view alias_of = {};

  constexpr bool has(OptionTrait trait) const { return (traits & trait) != 0; }
};

}  // namespace shim::inline command
