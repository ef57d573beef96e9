#pragma once

#include <functional>
#include <memory>
#include <span>

#include "base/effects.hpp"
#include "base/text.hpp"
#include "command/nvcc_options.hpp"
#include "command/option.hpp"

namespace shim::inline command {

inline constexpr const char* kPrependVariable = "NVCC_PREPEND_FLAGS";
inline constexpr const char* kAppendVariable = "NVCC_APPEND_FLAGS";
inline constexpr const char* kCcbinVariable = "NVCC_CCBIN";

/// Where an argument came from.
struct Origin {
  enum class Source : std::uint8_t { ccbin_variable, prepend_variable, command_line, append_variable, shim };

  Source source = Source::shim;
  std::shared_ptr<const std::string> options_file = {};  ///< the innermost one, if any
  bool ends_line = false;                                ///< it is `--`, or follows that
  int position = -1;  ///< among the arguments as parsed; -1 for one that the shim made
};

std::string to_string(const Origin& origin);

/// An option with its value, an input file, or an option that its dialect does not know.
struct Argument {
  const Option* option = nullptr;
  std::string value;  ///< without an option: the word itself
  Strings words;      ///< as it was spelled
  Origin origin = {};
  int nested = 0;  ///< for --options-file: how many of the following arguments were read through it

  bool is(OptionName name) const { return option == &name.option(); }
  bool is(Meaning meaning) const { return option != nullptr && option->meaning == meaning; }
  bool is_unknown() const { return option == nullptr && value.size() > 1 && value[0] == '-'; }
  bool is_input() const { return option == nullptr && !is_unknown(); }
};

using Arguments = std::vector<Argument>;

/// An input, or a word that is no known option.
inline Argument plain_argument(const std::string& word) { return {nullptr, word, {word}}; }

/// A new argument for nvcc, spelled as compiler caches expect it.
Argument make_argument(const Option& option, std::string value = {});
inline Argument make_argument(OptionName name, std::string value = {}) {
  return make_argument(name.option(), std::move(value));
}

/// The words of an argument, quoted for a shell.
std::string to_string(const Argument& argument);

/// What it stands for, free of its dialect's quoting: each item of a list, or else the one value.
Strings values_of(const Argument& argument);

/// The words in it that are meant for GCC or Clang: those of nvcc's -Xcompiler, or an unknown option.
Strings host_words(const Argument& argument);

/// The content of an options file, if it can be read without using it up.
using OptionsFileReader = std::function<std::optional<std::string>(const std::string& path)>;
/// The path at which an options file with this text will be.
using OptionsFileWriter = std::function<std::string(const std::string& text)>;
using VariableReader = std::function<std::string(const char* name)>;

enum class Language { none, c, cxx, cuda, hip };

/// With its dot; empty if there is none.
inline std::string_view extension_of(std::string_view name) {
  return name.substr(std::min(name.rfind('.'), name.size()));
}

struct Command;

/// How one kind of program reads its command line.
struct Dialect {
  std::string_view name;
  std::string_view standards;  ///< how the name of its default C++ standard starts
  /// Throws Unparsable.
  Command (*parse)(const Strings& words, const OptionsFileReader& read, const VariableReader& variable);
  /// The call that means the command. Long options files that a pass has touched are written anew.
  Invocation (*print)(const std::string& program, const Command& command, const OptionsFileWriter& write);
  /// The argument by which the program gets exactly `text`.
  Argument (*spell)(Meaning meaning, const std::string& text);
  /// Of an input with this extension, or under this value of -x. None for what is only linked.
  Language (*language_of)(std::string_view name);
};

extern const Dialect kNvcc;
extern const Dialect kGcc;    ///< Clang's too, for host code
extern const Dialect kClang;  ///< for CUDA and HIP
extern const Dialect kStep;

/// Everything that a program would read, in its order, with the variables and options files laid open.
struct Command {
  Arguments arguments;
  const Dialect* dialect = &kNvcc;
  // How many arguments each of nvcc's variables gave, from which the printer tells whether it is still whole.
  int from_ccbin_variable = 0;
  int from_prepend_variable = 0;
  int from_append_variable = 0;

  bool is_for(const Dialect& one) const { return dialect == &one; }
  Argument spell(Meaning meaning, const std::string& text) const { return dialect->spell(meaning, text); }

  /// The occurrence that wins; null if there is none.
  const Argument* last(OptionName name) const;
  const Argument* last(Meaning meaning) const;
  bool has(OptionName name) const { return last(name) != nullptr; }
  bool has(Meaning meaning) const { return last(meaning) != nullptr; }
  bool has_trait(OptionTrait trait) const;

  /// Adds at the end of the options, which is before NVCC_APPEND_FLAGS or `--`.
  void add(Argument argument);
};

/// The value of -o; empty without one.
std::string output_of(const Command& command);

/// Each word that GCC or Clang is given and that has no Meaning, in order.
Strings host_words(const Command& command);

struct SearchEntry {
  std::size_t index;  ///< of the argument, which may hold several
  fs::path path;
};

/// The directories or libraries that an option names, in order.
std::vector<SearchEntry> entries_of(const Command& command, Meaning meaning);

/// The arguments whose words make up the line: an options file that no pass touched stands for its content,
/// and the content for one that was touched.
std::vector<const Argument*> arguments_to_spell(std::span<const Argument> arguments);

/// Whether the arguments stand as they were parsed, with none replaced, removed or put between them.
bool is_untouched(std::span<const Argument> arguments);

bool is_any_of(const Argument& argument, std::initializer_list<OptionName> names);

}  // namespace shim::inline command
