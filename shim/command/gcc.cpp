#include "command/gcc.hpp"

#include <span>

#include "command/words.hpp"

namespace shim::inline command {
namespace {

constexpr int kDeepestResponseFile = 16;
constexpr std::size_t kMostResponseBytes = 16U << 20U;
constexpr std::size_t kLongestResponseExpansion = 32U << 10U;

struct HostOption {
  enum Form { flag, glued_or_next, next_or_glued, glued };
  std::string_view spelling;
  OptionName name;
  Form form;
};

/// The first that fits counts.
constexpr HostOption kHostOptions[] = {
    {"-c", "compile", HostOption::flag},
    {"-S", "compile", HostOption::flag},
    {"-fsyntax-only", "compile", HostOption::flag},
    {"-E", "preprocess", HostOption::flag},
    {"-M", "generate-dependencies", HostOption::flag},
    {"-MM", "generate-nonsystem-dependencies", HostOption::flag},
    {"-MD", "generate-dependencies-with-compile", HostOption::flag},
    {"-MMD", "generate-nonsystem-dependencies-with-compile", HostOption::flag},
    {"-MP", "generate-dependency-targets", HostOption::flag},
    {"-###", "dryrun", HostOption::flag},
    {"-v", "verbose", HostOption::flag},
    {"--version", "version", HostOption::flag},
    {"--help", "help", HostOption::flag},
    {"-MF", "dependency-output", HostOption::next_or_glued},
    {"-o", "output-file", HostOption::next_or_glued},
    {"-x", "x", HostOption::next_or_glued},
    {"-D", "define-macro", HostOption::glued_or_next},
    {"-U", "undefine-macro", HostOption::glued_or_next},
    {"-I", "include-path", HostOption::glued_or_next},
    {"-L", "library-path", HostOption::glued_or_next},
    {"-l", "library", HostOption::glued_or_next},
    {"-isystem", "system-include", HostOption::next_or_glued},
    {"-include", "pre-include", HostOption::next_or_glued},
    {"-Xlinker", "linker-options", HostOption::next_or_glued},
    {"-std=", "std", HostOption::glued},
    {"--std=", "std", HostOption::glued},
};

/// Options that no pass looks at, and whose next word is no input.
constexpr std::string_view kOtherValueOptions[] = {"--config",     "--param",
                                                   "--sysroot",    "-A",
                                                   "-B",           "-MJ",
                                                   "-MQ",          "-MT",
                                                   "-T",           "-Xassembler",
                                                   "-Xclang",      "-Xpreprocessor",
                                                   "-arch",        "-aux-info",
                                                   "-dumpbase",    "-dumpdir",
                                                   "-e",           "-idirafter",
                                                   "-imacros",     "-imultilib",
                                                   "-include-pch", "-iprefix",
                                                   "-iquote",      "-isysroot",
                                                   "-iwithprefix", "-iwithprefixbefore",
                                                   "-mllvm",       "-specs",
                                                   "-target",      "-u",
                                                   "-wrapper",     "-z"};

Argument with_value(const HostOption& row, const std::string& text, Strings words) {
  const Option& option = row.name.option();
  return {&option, option.arity == Arity::list ? quote_item(text) : text, std::move(words)};
}

Argument read_host_argument(std::span<const std::string> words) {
  const std::string& word = words[0];
  if (!word.starts_with('-')) return plain_argument(word);
  const auto next = [&words]() -> const std::string& {
    if (words.size() < 2)
      throw Unparsable(cat(words[0], " lacks its value"));  // it would swallow what is added
    return words[1];
  };
  if (contains(kOtherValueOptions, word)) return {nullptr, word, {word, next()}};
  for (const HostOption& row : kHostOptions) {
    if (!word.starts_with(row.spelling)) continue;
    const std::string rest = word.substr(row.spelling.size());
    if (row.form == HostOption::flag) {
      if (rest.empty()) return {&row.name.option(), {}, {word}};
    } else if (!rest.empty()) {
      return with_value(row, rest, {word});
    } else if (row.form != HostOption::glued) {
      return with_value(row, next(), {word, next()});
    }
  }
  return plain_argument(word);
}

/// White space ends a word outside either kind of quotes, and a backslash protects anything.
Strings split_response_file(std::string_view text) {
  Strings words;
  bool is_in_word = false;
  char quote = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char letter = text[i];
    if (quote == 0 && contains(std::string_view(" \t\r\n\f\v"), letter)) {
      is_in_word = false;
      continue;
    }
    if (!std::exchange(is_in_word, true)) words.emplace_back();
    check_word_count(words.size());
    if (letter == '\\') {
      if (++i < text.size()) words.back() += text[i];
    } else if (quote != 0 ? letter == quote : letter == '"' || letter == '\'') {
      quote = quote != 0 ? '\0' : letter;
    } else {
      words.back() += letter;
    }
  }
  return words;
}

std::string quote_response_word(const std::string& word) {
  return cat('"', backslash_escape(word, "\\\""), '"');
}

class HostParser {
 public:
  explicit HostParser(const OptionsFileReader& read) : read_(read) {}

  void add(std::span<const std::string> words, const Origin& origin, int depth) {
    check_word_count(words_read_ += words.size());
    while (!words.empty()) {
      const std::size_t index = arguments_.size();
      Argument& argument = arguments_.emplace_back(read_host_argument(words));
      argument.origin = origin;
      argument.origin.position = static_cast<int>(index);
      words = words.subspan(argument.words.size());
      if (argument.is_input() && argument.value.starts_with('@')) open_response_file(index, depth + 1);
    }
  }

  Arguments take() { return std::move(arguments_); }

 private:
  void open_response_file(std::size_t head, int depth) {
    const auto path = std::make_shared<const std::string>(arguments_[head].value.substr(1));
    const auto text = read_(*path);
    if (!text) throw Unparsable(cat("response file ", *path, " is not a readable file"));
    if (contains(*text, '\0')) throw Unparsable(cat("response file ", *path, " is not plain text"));
    bytes_read_ += text->size() + kBytesChargedPerFile;
    if (depth > kDeepestResponseFile || bytes_read_ > kMostResponseBytes)
      throw Unparsable("its response files nest more than 16 deep, or exceed 16 MiB");
    add(split_response_file(*text), {Origin::Source::command_line, path}, depth);
    arguments_[head].option = &OptionName("options-file").option();
    arguments_[head].nested = static_cast<int>(arguments_.size() - head - 1);
  }

  static constexpr std::size_t kBytesChargedPerFile = 1024;  // bounds a web of small files too
  const OptionsFileReader& read_;
  Arguments arguments_;
  std::size_t bytes_read_ = 0;
  std::size_t words_read_ = 0;
};

Argument spell_for_nvcc(const Option& option, const std::string& text) {
  const Argument probe{&option, {}, {}};
  if (probe.is("define-macro")) return make_argument(option, quote_definition(text));
  if (probe.is("compiler-options")) return make_argument(option, quote_host_word(text));
  if (probe.is("linker-options")) {
    if (auto word = quote_linker_word(text)) return make_argument(option, std::move(*word));
    return make_argument("compiler-options", cat("-Xlinker,", quote_host_word(text)));
  }
  return make_argument(option, option.arity == Arity::list ? quote_item(text) : text);
}

}  // namespace

Command parse_host_call(const Strings& words, const OptionsFileReader& read) {
  HostParser parser(read);
  parser.add(words, {Origin::Source::command_line}, 0);
  return {.arguments = parser.take(), .driver = Driver::host};
}

Strings print_host_command(const Command& command, const OptionsFileWriter& write) {
  Strings words;
  std::size_t bytes_from_files = 0;
  for (const Argument* argument : arguments_to_spell(command.arguments)) {
    for (const std::string& word : argument->words) {
      words.push_back(word);
      if (argument->origin.options_file) bytes_from_files += word.size() + 1;
    }
  }
  if (!write || bytes_from_files <= kLongestResponseExpansion) return words;
  return {'@' + write(join(words, "\n", quote_response_word) + '\n')};
}

Argument spell_for(const Command& command, OptionName name, const std::string& text) {
  const Option& option = name.option();
  if (command.driver == Driver::nvcc) return spell_for_nvcc(option, text);
  for (const HostOption& row : kHostOptions) {
    if (&row.name.option() != &option) continue;
    const bool is_apart = row.form == HostOption::next_or_glued || text.empty();
    return with_value(row, text,
                      is_apart ? Strings{cat(row.spelling), text} : Strings{cat(row.spelling, text)});
  }
  return plain_argument(text);
}

}  // namespace shim::inline command
