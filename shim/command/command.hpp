#pragma once

#include <memory>

#include "base/text.hpp"
#include "command/options.hpp"

namespace shim::inline command {

inline constexpr const char* kPrependVariable = "NVCC_PREPEND_FLAGS";
inline constexpr const char* kAppendVariable = "NVCC_APPEND_FLAGS";
inline constexpr const char* kCcbinVariable = "NVCC_CCBIN";

/// Where an argument came from.
struct Origin {
  enum class Source : std::uint8_t { ccbin_variable, prepend_variable, command_line, append_variable, shim };

  Source source = Source::shim;
  std::shared_ptr<const std::string> options_file = {};  ///< the innermost one, if any
  int position = -1;  ///< among the arguments as parsed; -1 for one that the shim made
};

std::string to_string(const Origin& origin);

/// An option with its value, an input file, or an option that nvcc is not known to have.
struct Argument {
  const Option* option = nullptr;
  std::string value;  ///< without an option: the word itself
  Strings words;      ///< as it was spelled
  Origin origin = {};
  int nested = 0;  ///< for --options-file: how many of the following arguments were read through it

  bool is(OptionName name) const { return option == &name.option(); }
  bool is_unknown() const { return option == nullptr && value.size() > 1 && value[0] == '-'; }
  bool is_input() const { return option == nullptr && !is_unknown(); }
};

using Arguments = std::vector<Argument>;

/// An input, or a word that is no known option.
inline Argument plain_argument(const std::string& word) { return {nullptr, word, {word}}; }

/// A new argument, spelled as compiler caches expect it.
Argument make_argument(const Option& option, std::string value = {});
inline Argument make_argument(OptionName name, std::string value = {}) {
  return make_argument(name.option(), std::move(value));
}

/// The words of an argument, quoted for a shell.
std::string to_string(const Argument& argument);

/// Whose command line it is: GCC's and Clang's are read into the same types.
enum class Driver { nvcc, host };

/// Everything that nvcc would read, in nvcc's order, with the variables and options files laid open.
struct Command {
  Arguments arguments;
  Driver driver = Driver::nvcc;
  // How many arguments each variable gave, from which the printer tells whether it is still whole.
  int from_ccbin_variable = 0;
  int from_prepend_variable = 0;
  int from_append_variable = 0;

  /// The occurrence that wins; null if there is none.
  const Argument* last(OptionName name) const;
  bool has(OptionName name) const { return last(name) != nullptr; }
  bool has_trait(OptionTrait trait) const;

  /// Adds at the end of the command line, which is before NVCC_APPEND_FLAGS.
  void add(Argument argument);
};

/// The value of -o; empty without one.
std::string output_of(const Command& command);

}  // namespace shim::inline command
