// The dialect of GCC and Clang.

#include <span>

#include "command/command.hpp"
#include "command/nvcc_words.hpp"

namespace shim::inline command {
namespace {

constexpr int kDeepestResponseFile = 16;
constexpr std::size_t kMostResponseBytes = 16U << 20U;
constexpr std::size_t kLongestResponseExpansion = 32U << 10U;

/// A short name may have its value glued on, and a long one after `=`. The first row that fits counts.
constexpr Option kGccOptions[] = {
    {"compile", "c", Arity::flag, kNoLink, Meaning::compile},
    {"assemble", "S", Arity::flag, kNoLink, Meaning::compile},
    {"syntax-only", "fsyntax-only", Arity::flag, kNoLink, Meaning::compile},
    {"preprocess", "E", Arity::flag, kNoLink | kPreprocesses, Meaning::preprocess},
    {"dependencies", "M", Arity::flag, kNoLink | kPreprocesses},
    {"user-dependencies", "MM", Arity::flag, kNoLink | kPreprocesses},
    {"write-dependencies", "MD", Arity::flag, 0, Meaning::write_dependencies},
    {"write-user-dependencies", "MMD", Arity::flag, 0, Meaning::write_dependencies},
    {"shared", "shared", Arity::flag, 0, Meaning::shared},
    {"", "###", Arity::flag, 0, Meaning::dry_run},
    {"verbose", "v", Arity::flag, 0, Meaning::verbose},
    {"version", "", Arity::flag, kQuery, Meaning::version},
    {"help", "", Arity::flag, kQuery},
    {"", "MF", Arity::value, 0, Meaning::dependency_file},
    {"output", "o", Arity::value, 0, Meaning::output},
    {"language", "x", Arity::value, 0, Meaning::language},
    {"define-macro", "D", Arity::value, kGlues, Meaning::define},
    {"undefine-macro", "U", Arity::value, kGlues, Meaning::undefine},
    {"include-directory", "I", Arity::value, kGlues, Meaning::include_path},
    {"library-directory", "L", Arity::value, kGlues, Meaning::library_path},
    {"", "l", Arity::value, kGlues, Meaning::library},
    {"", "isystem", Arity::value, 0, Meaning::system_include},
    {"include", "include", Arity::value, 0, Meaning::forced_include},
    {"for-linker", "Xlinker", Arity::value, 0, Meaning::linker_flag},
    {"std", "std=", Arity::value, kGlues, Meaning::standard},
};
constexpr Option kResponseFile{"", "", Arity::value, 0, Meaning::options_file};

/// Options that no pass looks at, and whose next word is no input.
constexpr std::string_view kOtherValueOptions =
    " --config --param --sysroot -A -B -MJ -MQ -MT -T -Xassembler -Xclang -Xpreprocessor -arch -aux-info "
    "-dumpbase "
    "-dumpdir -e -idirafter -imacros -imultilib -include-pch -iprefix -iquote -isysroot -iwithprefix "
    "-iwithprefixbefore -mllvm -specs -target -u -wrapper -z ";

Argument read_host_argument(std::span<const std::string> words) {
  const std::string& word = words[0];
  if (!word.starts_with('-') || word == "-" || word == "--") return plain_argument(word);
  const auto next = [&words]() -> const std::string& {
    if (words.size() < 2)
      throw Unparsable(cat(words[0], " lacks its value"));  // it would swallow what is added
    return words[1];
  };
  const bool is_for_offloading =
      word.starts_with("-Xarch_") || word.starts_with("-Xcuda-") || word.starts_with("-Xoffload-");
  if (is_for_offloading || (!contains(word, ' ') && has_substring(kOtherValueOptions, cat(' ', word, ' '))))
    return {nullptr, word, {word, next()}};
  const bool is_long = word.starts_with("--");
  const std::string_view rest = std::string_view(word).substr(is_long ? 2 : 1);
  for (const Option& option : kGccOptions) {
    const std::string_view name = is_long ? option.long_name : option.short_name;
    if (name.empty() || !rest.starts_with(name)) continue;
    const std::string_view glued = rest.substr(name.size());
    if (glued.empty() && option.arity == Arity::flag) return {&option, {}, {word}};
    if (glued.empty() && !name.ends_with('=')) return {&option, next(), {word, next()}};
    if (option.arity != Arity::flag && (!is_long || glued.starts_with('=')))
      return {&option, std::string(glued.substr(is_long ? 1 : 0)), {word}};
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
      Argument& argument =
          arguments_.emplace_back(has_ended_ ? plain_argument(words[0]) : read_host_argument(words));
      has_ended_ |= words[0] == "--";
      argument.origin = origin;
      argument.origin.ends_line = has_ended_;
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
    arguments_[head].option = &kResponseFile;
    arguments_[head].nested = static_cast<int>(arguments_.size() - head - 1);
  }

  static constexpr std::size_t kBytesChargedPerFile = 1024;  // bounds a web of small files too
  const OptionsFileReader& read_;
  Arguments arguments_;
  std::size_t bytes_read_ = 0;
  std::size_t words_read_ = 0;
  bool has_ended_ = false;  ///< Clang takes all after `--` for inputs
};

Command parse_gcc(const Strings& words, const OptionsFileReader& read, const VariableReader& /*variable*/) {
  HostParser parser(read);
  parser.add(words, {Origin::Source::command_line}, 0);
  return {parser.take(), &kGcc};
}

Invocation print_gcc(const std::string& program, const Command& command, const OptionsFileWriter& write) {
  Strings words;
  std::size_t bytes_from_files = 0;
  for (const Argument* argument : arguments_to_spell(command.arguments)) {
    for (const std::string& word : argument->words) {
      words.push_back(word);
      if (argument->origin.options_file) bytes_from_files += word.size() + 1;
    }
  }
  if (bytes_from_files > kLongestResponseExpansion)
    words = {'@' + write(join(words, "\n", quote_response_word) + '\n')};
  words.insert(words.begin(), program);
  return {std::move(words)};
}

Argument spell_for_gcc(Meaning meaning, const std::string& text) {
  const Option* option = std::ranges::find(kGccOptions, meaning, &Option::meaning);
  if (option == std::end(kGccOptions)) return plain_argument(text);
  const std::string name = cat('-', option->short_name);
  return {option, text, option->has(kGlues) && !text.empty() ? Strings{name + text} : Strings{name, text}};
}

Language language_for_gcc(std::string_view name) {
  constexpr std::string_view kCxx[] = {".cc",  ".cpp", ".cxx", ".C",   ".c++", ".cp",
                                       ".CPP", ".ii",  ".hh",  ".hpp", ".hxx", ".cu"};
  constexpr std::string_view kC[] = {".c", ".i", ".h", ".S"};
  if (contains(kCxx, name) || name.starts_with("c++")) return Language::cxx;
  return contains(kC, name) || (!name.empty() && !name.starts_with('.')) ? Language::c : Language::none;
}

}  // namespace

const Dialect kGcc{"host", "gnu", parse_gcc, print_gcc, spell_for_gcc, language_for_gcc};

}  // namespace shim::inline command
