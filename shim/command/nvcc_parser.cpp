#include "command/nvcc_parser.hpp"

#include <span>

#include "command/nvcc_words.hpp"

namespace shim::inline command {
namespace {

constexpr int kMaxOptionsFileDepth = 15;  // nvcc's own limit
constexpr std::size_t kMaxOptionsFileBytes = 64U << 20U;

/// GCC's bare -Werror and -O. nvcc would swallow the next word and then refuse it, so no valid call is
/// misread.
bool is_bare_host_flag(const Argument& argument, const std::string* next) {
  if (argument.words[0] == "-O") return next == nullptr || !parse_count(*next);
  return argument.words[0] == "-Werror" &&
         (next == nullptr || next->starts_with('-') || next->find_first_of("./") != std::string::npos);
}

/// Reads the argument at the front of `words`.
Argument read_argument(std::span<const std::string> words) {
  const std::string& word = words[0];
  if (!word.starts_with('-')) return plain_argument(word);

  const auto equals = word.find('=');
  Argument argument{find_option(std::string_view(word).substr(0, equals)), {}, {word}};
  if (argument.option == nullptr) {
    argument.option = find_option(std::string_view(word).substr(0, 2));
    if (argument.option == nullptr || !argument.option->has(kGlues)) return plain_argument(word);
    argument.value = word.substr(2);
    const bool wants_number = argument.is("optimize") || argument.is("threads");
    return wants_number && !parse_count(argument.value) ? plain_argument(word)
                                                        : argument;  // -Os, -traditional
  }
  const Arity arity = argument.option->arity;
  if (equals != std::string::npos) {
    argument.value = word.substr(equals + 1);
    return arity == Arity::flag ? plain_argument(word) : argument;
  }

  const std::string* next = words.size() > 1 ? &words[1] : nullptr;
  if (arity == Arity::flag) return argument;
  if (arity == Arity::optional_value && (next == nullptr || next->starts_with('-'))) return argument;
  if (is_bare_host_flag(argument, next)) return plain_argument(word);
  if (next == nullptr) throw Unparsable(cat(word, " lacks its value"));
  argument.value = *next;
  argument.words.push_back(*next);
  return argument;
}

void check_encoding(std::string_view text, const std::string& path) {
  const bool is_utf16 = text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF");
  if (!is_utf16 && !text.starts_with("\xEF\xBB\xBF")) return;
  throw Misencoded(cat("options file ", path, is_utf16 ? " is in UTF-16" : " starts with a byte-order mark",
                       ", which nvcc cannot read; save it as plain UTF-8"));
}

class CallParser {
 public:
  explicit CallParser(const OptionsFileReader* read) : read_(read) {}

  /// Returns how many arguments the words gave.
  int add(std::span<const std::string> words, Origin origin, int depth = 0) {
    const std::size_t first = arguments_.size();
    check_word_count(words_read_ += words.size());
    if (depth == 0) arguments_.reserve(first + words.size() + kRoomForAdditions);
    while (!words.empty()) {
      origin.position = static_cast<int>(arguments_.size());
      Argument& argument = arguments_.emplace_back(read_argument(words));
      argument.origin = origin;
      words = words.subspan(argument.words.size());
      if (argument.is(Meaning::options_file) && read_ != nullptr) {
        open_options_files(depth + 1);
      } else if (argument.option != nullptr && argument.option->arity == Arity::list &&
                 contains(argument.value, '"')) {
        split_list(argument.value);  // refuses a stray quote here, so that no pass has to
      }
    }
    return static_cast<int>(arguments_.size() - first);
  }

  Arguments take() { return std::move(arguments_); }

 private:
  static constexpr std::size_t kRoomForAdditions = 8;

  void open_options_files(int depth) {
    if (depth > kMaxOptionsFileDepth) throw Unparsable("its options files nest more than 15 deep");
    const std::size_t head = arguments_.size() - 1;
    const Argument reference = arguments_[head];
    for (std::string& name : split_options_file_paths(reference.value)) {
      const auto path = std::make_shared<const std::string>(std::move(name));
      const auto text = (*read_)(*path);
      if (!text) throw Unparsable(cat("options file ", *path, " is not a readable file"));
      check_encoding(*text, *path);
      bytes_read_ += text->size() + kBytesChargedPerFile;
      if (bytes_read_ >= kMaxOptionsFileBytes) throw Unparsable("its options files exceed 64 MiB");
      const int count = add(split_options_file(*text), {reference.origin.source, path}, depth);
      arguments_[head].nested += count;
    }
  }

  static constexpr std::size_t kBytesChargedPerFile = 1024;  // bounds a web of small files too

  const OptionsFileReader* read_;
  Arguments arguments_;
  std::size_t bytes_read_ = 0;
  std::size_t words_read_ = 0;
};

}  // namespace

Command parse_call(const NvccInput& call, const OptionsFileReader& read) {
  using enum Origin::Source;
  CallParser parser(&read);
  Command command;
  if (!call.ccbin.empty()) {
    command.from_ccbin_variable = parser.add(Strings{"-ccbin", call.ccbin}, {ccbin_variable});
  }
  command.from_prepend_variable = parser.add(split_flags_variable(call.prepend_flags), {prepend_variable});
  parser.add(call.words, {command_line});
  command.from_append_variable = parser.add(split_flags_variable(call.append_flags), {append_variable});
  command.arguments = parser.take();
  return command;
}

Arguments parse_arguments(const Strings& words) {
  CallParser parser(nullptr);
  parser.add(words, {});
  Arguments arguments = parser.take();
  for (Argument& argument : arguments) argument.origin = {};
  return arguments;
}

}  // namespace shim::inline command
