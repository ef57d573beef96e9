#include "command/nvcc_words.hpp"

#include "base/quoting.hpp"

namespace shim::inline command {
namespace {

constexpr std::string_view kFileSpace = " \t\r\n";

/// Where a backslash protects the next character.
enum class Escapes { nowhere, in_quotes, anywhere };

/// Cuts at separators outside double quotes. None if a quote is never closed.
std::optional<std::vector<std::string_view>> try_split(std::string_view text, std::string_view separators,
                                                       Escapes escapes) {
  std::vector<std::string_view> pieces;
  bool quoted = false;
  std::size_t start = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\\' && (escapes == Escapes::anywhere || (quoted && escapes == Escapes::in_quotes))) {
      ++i;
    } else if (text[i] == '"') {
      quoted = !quoted;
    } else if (!quoted && contains(separators, text[i])) {
      if (i > start) pieces.push_back(text.substr(start, i - start));
      check_word_count(pieces.size());
      start = i + 1;
    }
  }
  if (quoted) return std::nullopt;
  if (start < text.size()) pieces.push_back(text.substr(start));
  return pieces;
}

std::vector<std::string_view> split_outside_quotes(std::string_view text, std::string_view separators,
                                                   Escapes escapes) {
  auto pieces = try_split(text, separators, escapes);
  if (!pieces) throw Unparsable("a quote is never closed");
  return std::move(*pieces);
}

/// nvcc undoes the backslashes first, and then drops each quote that still has none before it.
std::string decode_file_word(std::string_view spelling) {
  std::string word;
  char previous = 0;
  for (std::size_t i = 0; i < spelling.size(); ++i) {
    if (spelling[i] == '\\' && i + 1 < spelling.size()) ++i;
    if (spelling[i] != '"' || previous == '\\') word += spelling[i];
    previous = spelling[i];
  }
  return word;
}

/// Always quoted, since CUDA 12.0 deletes brackets outside quotes.
std::string encode_file_word(std::string_view word) {
  const auto end = word.find_last_not_of('\\') + 1;  // a backslash would keep the closing quote in the word
  return cat('"', backslash_escape(word.substr(0, end), "\\\""), '"',
             backslash_escape(word.substr(end), "\\"));
}

}  // namespace

void check_word_count(std::size_t count) {
  if (count > 1'000'000) throw Unparsable("it has over a million arguments");
}

Strings split_flags_variable(std::string_view text) {
  // Old toolkits have no escapes here, so that -DA=\"x\" is closed for them and open for the others.
  auto words = try_split(text, " \t", Escapes::in_quotes);
  if (!words) words = split_outside_quotes(text, " \t", Escapes::nowhere);
  return {words->begin(), words->end()};
}

Strings split_options_file(std::string_view text) {
  if (contains(text, '\0')) throw Unparsable("an options file is not plain text");
  Strings words;
  for (const auto word : split_outside_quotes(text, kFileSpace, Escapes::anywhere))
    words.push_back(decode_file_word(word));
  return words;
}

std::string join_options_file(const Strings& words) { return join(words, "\n", encode_file_word) + '\n'; }

std::vector<std::string_view> split_list(std::string_view value) {
  return split_outside_quotes(value, ",", Escapes::anywhere);
}

Strings split_options_file_paths(std::string_view value) {
  Strings paths;
  for (const std::string_view item : split_outside_quotes(value, ",", Escapes::nowhere))
    paths.push_back(replace_all(std::string(item), "\"", ""));
  return paths;
}

std::string quote_options_file_path(std::string_view path) {
  if (contains(path, '"')) throw Unparsable(cat("nvcc cannot be given the options file ", path));
  return path.find_first_of(",[]") == std::string_view::npos ? cat(path) : cat('"', path, '"');
}

std::string unquote_item(std::string_view item) {
  std::string text;
  for (std::size_t i = 0; i < item.size(); ++i) {
    if (item[i] == '"') continue;
    if (item[i] == '\\' && i + 1 < item.size()) ++i;
    text += item[i];
  }
  return text;
}

std::string quote_item(std::string_view text) { return backslash_escape(text, "\\,\""); }

std::string quote_definition(std::string_view definition) {
  // nvcc puts the definition between double quotes, and escapes only the quotes in it.
  return quote_item(backslash_escape(definition, "\\$`"));
}

std::string quote_host_word(std::string_view word) { return quote_item(shell_quote(word)); }

std::optional<std::string> quote_linker_word(std::string_view word) {
  if (word.find_first_of(",\"\n") != std::string_view::npos) return std::nullopt;
  // This list alone keeps its backslashes for the shell, and nvcc adds those for $ and ' itself.
  return backslash_escape(word, " \t\\`;&|<>()*?[]{}#~!");
}

}  // namespace shim::inline command
