#pragma once

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace shim::inline base {

using Strings = std::vector<std::string>;

/// Concatenates strings, paths, integers and anything that has a `to_string`.
template <class... Parts>
std::string cat(const Parts&... parts) {
  std::string text;
  const auto append = [&text]<class Part>(const Part& part) {
    if constexpr (requires { text.append(part); } || std::is_same_v<Part, char>) {
      text += part;
    } else if constexpr (requires { part.native(); }) {
      text += part.native();
    } else if constexpr (std::is_integral_v<Part>) {
      text += std::to_string(part);
    } else {
      text += to_string(part);
    }
  };
  (append(parts), ...);
  return text;
}

template <class Range, class Spell>
std::string join(const Range& items, std::string_view separator, Spell spell) {
  std::string text;
  std::string_view before;
  for (const auto& item : items) {
    text += cat(before, spell(item));
    before = separator;
  }
  return text;
}

template <class Range>
std::string join(const Range& items, std::string_view separator) {
  return join(items, separator, [](const auto& item) { return cat(item); });
}

/// "1 call", "2 calls".
inline std::string counted(std::int64_t count, std::string_view noun) {
  return cat(count, ' ', noun, count == 1 ? "" : "s");
}

template <class Range, class Value>
bool contains(const Range& items, const Value& value) {
  return std::find(std::begin(items), std::end(items), value) != std::end(items);
}

inline bool has_substring(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

/// The non-empty pieces between any of the `separators`.
std::vector<std::string_view> split(std::string_view text, std::string_view separators);
std::string_view trim(std::string_view text);
std::string lowercase(std::string_view text);
std::string replace_all(std::string text, std::string_view old_part, std::string_view new_part);
/// Puts a backslash before each of the `special` characters.
std::string backslash_escape(std::string_view text, std::string_view special);
/// Takes those backslashes away, and reads `\n` and `\t` as C does.
std::string backslash_unescape(std::string_view text);

/// What follows the first `marker`, up to one of the `terminators`; empty without a marker.
std::string_view text_after(std::string_view text, std::string_view marker, std::string_view terminators);

/// The value of a string that is one decimal number, and fits the type.
template <class Number>
std::optional<Number> parse_number(std::string_view text) {
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

/// The value of a string that is all decimal digits.
std::optional<int> parse_count(std::string_view text);

/// Whether a word is numbers between dots, as 13 and 12.8.1 are.
bool is_dotted_number(std::string_view word);

/// Shell wildcards; `*` also matches a slash.
bool matches_glob(const std::string& pattern, const std::string& text);

/// The candidate that `word` may be a slip for, or is named after; empty if all are far-fetched.
std::string_view nearest_spelling(std::string_view word, const std::vector<std::string_view>& candidates);
/// "; did you mean 'threads'?", to end a message; or else `otherwise`.
std::string did_you_mean(std::string_view word, const std::vector<std::string_view>& candidates,
                         std::string_view otherwise = "");

/// Whether a variable's value is anything but "", 0, false, no or off.
bool is_on(std::string_view value);

}  // namespace shim::inline base
