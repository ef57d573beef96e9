#include "base/text.hpp"

#include <fnmatch.h>

#include <cctype>
#include <numeric>
#include <utility>

namespace shim::inline base {
namespace {

/// Two letters that have changed places count as one edit.
std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  std::vector<std::size_t> last = row;
  for (std::size_t i = 0; i < from.size(); ++i) {
    const std::vector<std::size_t> before_last = std::exchange(last, row);
    row[0] = i + 1;
    for (std::size_t j = 0; j < to.size(); ++j) {
      row[j + 1] = std::min({last[j] + (from[i] == to[j] ? 0 : 1), last[j + 1] + 1, row[j] + 1});
      if (i > 0 && j > 0 && from[i] == to[j - 1] && from[i - 1] == to[j])
        row[j + 1] = std::min(row[j + 1], before_last[j - 1] + 1);
    }
  }
  return row.back();
}

/// As "torch" and "pytorch" are to "torch-extension".
bool is_named_after(std::string_view word, std::string_view name) {
  constexpr std::size_t kShortestStem = 4;
  const std::string_view stem = name.substr(0, name.find_first_of("-_."));
  return (word.size() >= kShortestStem && has_substring(name, word)) ||
         (stem.size() > kShortestStem && has_substring(word, stem));
}

}  // namespace

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> pieces;
  while (!text.empty()) {
    const auto found = separators.size() == 1 ? text.find(separators[0]) : text.find_first_of(separators);
    const auto end = std::min(found, text.size());
    if (end > 0) pieces.push_back(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return pieces;
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(kSpace), text.size()));
  return text.substr(0, text.find_last_not_of(kSpace) + 1);
}

std::string lowercase(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return lower;
}

std::string replace_all(std::string text, std::string_view old_part, std::string_view new_part) {
  for (auto at = text.find(old_part); at != std::string::npos;
       at = text.find(old_part, at + new_part.size())) {
    text.replace(at, old_part.size(), new_part);
  }
  return text;
}

std::string backslash_escape(std::string_view text, std::string_view special) {
  std::string escaped;
  for (const char letter : text) {
    if (contains(special, letter)) escaped += '\\';
    escaped += letter;
  }
  return escaped;
}

std::string backslash_unescape(std::string_view text) {
  std::string plain;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const bool is_escape = text[i] == '\\' && i + 1 < text.size();
    if (is_escape) ++i;
    plain += is_escape && text[i] == 'n' ? '\n' : is_escape && text[i] == 't' ? '\t' : text[i];
  }
  return plain;
}

std::string_view text_after(std::string_view text, std::string_view marker, std::string_view terminators) {
  const auto at = text.find(marker);
  if (at == std::string_view::npos) return {};
  text.remove_prefix(at + marker.size());
  return text.substr(0, text.find_first_of(terminators));
}

std::optional<int> parse_count(std::string_view text) {
  return text.starts_with('-') ? std::nullopt : parse_number<int>(text);
}

bool is_dotted_number(std::string_view word) {
  const auto numbers = split(word, ".");
  return !numbers.empty() && join(numbers, ".") == word &&
         std::ranges::all_of(numbers, [](auto number) { return parse_count(number).has_value(); });
}

bool matches_glob(const std::string& pattern, const std::string& text) {
  return fnmatch(pattern.c_str(), text.c_str(), 0) == 0;
}

std::string_view nearest_spelling(std::string_view word, const std::vector<std::string_view>& candidates) {
  const std::string lower = lowercase(word.substr(0, 100));
  const auto distance = [&lower](std::string_view name) { return edit_distance(lower, lowercase(name)); };
  const auto nearest = std::ranges::min_element(candidates, {}, distance);
  if (nearest != candidates.end() && distance(*nearest) <= std::max(lower.size(), nearest->size()) / 3)
    return *nearest;
  const auto namesake = std::ranges::find_if(
      candidates, [&lower](std::string_view name) { return is_named_after(lower, lowercase(name)); });
  return namesake != candidates.end() ? *namesake : "";
}

std::string did_you_mean(std::string_view word, const std::vector<std::string_view>& candidates,
                         std::string_view otherwise) {
  const std::string_view nearest = nearest_spelling(word, candidates);
  return nearest.empty() ? cat(otherwise) : cat("; did you mean '", nearest, "'?");
}

bool is_on(std::string_view value) {
  constexpr std::string_view kOff[] = {"", "0", "false", "no", "off"};
  return !contains(kOff, lowercase(value));
}

}  // namespace shim::inline base
