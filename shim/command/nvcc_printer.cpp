#include "command/nvcc_printer.hpp"

#include <span>

#include "command/nvcc_words.hpp"

namespace shim::inline command {
namespace {

constexpr std::size_t kLongestExpansion = 2048;

using Span = std::span<const Argument>;

bool is_whole_variable(Span arguments, Origin::Source source) {
  return arguments.front().origin.source == source && arguments.back().origin.source == source &&
         is_untouched(arguments);
}

class WordPrinter {
 public:
  WordPrinter(Strings& argv, const OptionsFileWriter& write) : argv_(argv), write_(write) {}

  void print(Span arguments) {
    for (const Argument* argument : arguments_to_spell(arguments)) put(*argument);
    flush();
  }

 private:
  void put(const Argument& argument) {
    if (!argument.origin.options_file) flush();
    Strings& words = argument.origin.options_file ? from_files_ : argv_;
    words.insert(words.end(), argument.words.begin(), argument.words.end());
  }

  void flush() {
    if (from_files_.empty()) return;
    if (const std::string text = join_options_file(from_files_); text.size() > kLongestExpansion) {
      from_files_ = {"--options-file", quote_options_file_path(write_(text))};
    }
    argv_.insert(argv_.end(), from_files_.begin(), from_files_.end());
    from_files_.clear();
  }

  Strings& argv_;
  const OptionsFileWriter& write_;
  Strings from_files_;
};

}  // namespace

Invocation print_command(const std::string& nvcc, const Command& command, const OptionsFileWriter& write) {
  using enum Origin::Source;
  Invocation invocation{{nvcc}};
  Span rest = command.arguments;
  const auto keep_or_unset = [&](const char* name, Origin::Source source, int count) {
    const auto size = static_cast<std::size_t>(count);
    if (size == 0) return;
    const bool is_last = source == append_variable;
    if (size <= rest.size() && is_whole_variable(is_last ? rest.last(size) : rest.first(size), source)) {
      rest = rest.subspan(is_last ? 0 : size, rest.size() - size);
    } else {
      invocation.environment[name] = std::nullopt;
    }
  };
  keep_or_unset(kCcbinVariable, ccbin_variable, command.from_ccbin_variable);
  keep_or_unset(kPrependVariable, prepend_variable, command.from_prepend_variable);
  keep_or_unset(kAppendVariable, append_variable, command.from_append_variable);
  invocation.argv.reserve(rest.size() + 1);
  WordPrinter(invocation.argv, write).print(rest);
  return invocation;
}

}  // namespace shim::inline command
