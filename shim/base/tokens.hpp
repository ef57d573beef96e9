#pragma once

#include <optional>
#include <string>
#include <vector>

namespace shim::inline base {

/// Cuts C++ or PTX into tokens in one pass. Any text will do: what is left open runs to the end.
class Tokens {
 public:
  explicit Tokens(std::string_view text) : text_(text) {}

  /// A word, number, literal, whole `#` line or other single character; empty at the end. Comments are
  /// skipped.
  std::string_view next();

  std::size_t offset_of(std::string_view token) const { return token.data() - text_.data(); }

 private:
  void skip_space();
  void skip_past(std::string_view ending);
  void skip_word();
  void skip_quoted();
  void skip_raw_string();

  std::string_view text_;
  std::size_t at_ = 0;
};

bool is_word(std::string_view token);

/// The path in a token such as `# 12 "cuda_fp16.hpp" 3`. Nothing for any other.
std::optional<std::string_view> file_in_line_marker(std::string_view token);

struct Insertion {
  std::size_t offset;
  std::string text;
};

/// `insertions` are in the order of their offsets.
std::string with_insertions(std::string_view text, const std::vector<Insertion>& insertions);

}  // namespace shim::inline base
