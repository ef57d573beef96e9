#include "base/tokens.hpp"

#include <cctype>

#include "base/text.hpp"

namespace shim::inline base {
namespace {

bool is_word_character(char c) {
  const auto byte = static_cast<unsigned char>(c);
  return std::isalnum(byte) || c == '_' || c == '$' || byte >= 0x80;
}

bool is_raw_prefix(std::string_view word) {
  return word == "R" || word == "LR" || word == "uR" || word == "UR" || word == "u8R";
}

}  // namespace

std::string_view Tokens::next() {
  skip_space();
  const std::size_t start = at_;
  if (at_ == text_.size()) return text_.substr(at_);
  if (const char first = text_[at_]; first == '#') {
    at_ = std::min(text_.find('\n', at_), text_.size());
  } else if (first == '"' || first == '\'') {
    skip_quoted();
  } else if (is_word_character(first)) {
    skip_word();
  } else {
    ++at_;
  }
  return text_.substr(start, at_ - start);
}

void Tokens::skip_space() {
  while (at_ < text_.size()) {
    const std::string_view pair = text_.substr(at_, 2);
    if (pair == "//" || pair == "/*") {
      at_ += 2;
      skip_past(pair == "//" ? "\n" : "*/");
    } else if (std::isspace(static_cast<unsigned char>(text_[at_]))) {
      ++at_;
    } else {
      return;
    }
  }
}

void Tokens::skip_past(std::string_view ending) {
  const std::size_t found = text_.find(ending, at_);
  at_ = found == std::string_view::npos ? text_.size() : found + ending.size();
}

void Tokens::skip_word() {
  const std::size_t start = at_;
  const bool is_number = std::isdigit(static_cast<unsigned char>(text_[at_]));  // which may be 1'000
  while (at_ < text_.size() && (is_word_character(text_[at_]) || (is_number && text_[at_] == '\''))) ++at_;
  if (text_.substr(at_, 1) == "\"" && is_raw_prefix(text_.substr(start, at_ - start))) skip_raw_string();
}

void Tokens::skip_quoted() {
  const char quote = text_[at_++];
  while (at_ < text_.size() && text_[at_] != quote && text_[at_] != '\n') at_ += text_[at_] == '\\' ? 2 : 1;
  at_ = std::min(at_ + 1, text_.size());
}

void Tokens::skip_raw_string() {
  constexpr std::size_t kLongestDelimiter = 16;
  const std::string_view opening = text_.substr(at_ + 1, kLongestDelimiter);
  skip_past(cat(')', opening.substr(0, opening.find('(')), '"'));
}

bool is_word(std::string_view token) { return !token.empty() && is_word_character(token.front()); }

std::optional<std::string_view> file_in_line_marker(std::string_view token) {
  if (!token.starts_with("# ")) return std::nullopt;
  const std::size_t open = token.find('"');
  const std::size_t close = token.rfind('"');
  if (open == close) return std::nullopt;
  return token.substr(open + 1, close - open - 1);
}

std::string with_insertions(std::string_view text, const std::vector<Insertion>& insertions) {
  std::string result;
  std::size_t copied = 0;
  for (const Insertion& insertion : insertions) {
    result.append(text.substr(copied, insertion.offset - copied)).append(insertion.text);
    copied = insertion.offset;
  }
  return result.append(text.substr(copied));
}

}  // namespace shim::inline base
