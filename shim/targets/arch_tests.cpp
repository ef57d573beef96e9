#include "targets/arch_tests.hpp"

#include <array>
#include <cctype>

#include "base/text.hpp"

namespace shim::inline targets {
namespace {

constexpr std::string_view kArchMacro = "__CUDA_ARCH__";
/// Each with its mirror image.
constexpr std::pair<std::string_view, std::string_view> kRelations[] = {
    {">=", "<="}, {"<=", ">="}, {"==", "=="}, {"!=", "!="}, {">", "<"}, {"<", ">"}};

std::size_t length_through(std::string_view text, std::size_t end, std::size_t size_of_end) {
  return end == std::string_view::npos ? text.size() : end + size_of_end;
}

/// The size of the comment, string, word or sign with which `text` starts.
std::size_t size_of_token(std::string_view text) {
  if (text.starts_with("//")) return length_through(text, text.find('\n'), 0);
  if (text.starts_with("/*")) return length_through(text, text.find("*/", 2), 2);
  if (text.starts_with('"')) return length_through(text, text.find_first_of("\"\n", 1), 1);
  const auto word_end = std::ranges::find_if(
      text, [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '_'; });
  if (word_end != text.begin()) return static_cast<std::size_t>(word_end - text.begin());
  return text.size() > 1 && text[1] == '=' && contains(std::string_view("<>=!"), text[0]) ? 2 : 1;
}

std::optional<ArchTest> as_arch_test(const std::array<std::string_view, 3>& tokens, int line) {
  const bool is_on_the_left = tokens[0] == kArchMacro;
  if (!is_on_the_left && tokens[2] != kArchMacro) return std::nullopt;
  const std::string_view digits = tokens[is_on_the_left ? 2 : 0];
  const auto number = parse_count(digits.substr(0, digits.find_first_of("uUlL")));
  for (const auto& [relation, mirrored] : kRelations) {
    if (number && tokens[1] == relation)
      return ArchTest{line, std::string(is_on_the_left ? relation : mirrored), *number};
  }
  return std::nullopt;
}

}  // namespace

bool ArchTest::holds_for(Gpu gpu) const {
  const int arch = gpu.number * 10;
  if (relation == "!=") return arch != number;
  return contains(relation, arch == number ? '=' : arch < number ? '<' : '>');
}

std::string to_string(const ArchTest& test) { return cat(kArchMacro, ' ', test.relation, ' ', test.number); }

std::vector<ArchTest> find_arch_tests(std::string_view source) {
  std::vector<ArchTest> tests;
  if (!has_substring(source, kArchMacro)) return tests;
  std::array<std::string_view, 3> latest;
  for (int line = 1; !source.empty();) {
    const std::string_view token = source.substr(0, size_of_token(source));
    source.remove_prefix(token.size());
    line += static_cast<int>(std::ranges::count(token, '\n'));
    if (contains(std::string_view(" \t\r\n\\()"), token[0]) || token.starts_with("//") ||
        token.starts_with("/*"))
      continue;
    latest = {latest[1], latest[2], token};
    if (auto test = as_arch_test(latest, line)) tests.push_back(std::move(*test));
  }
  return tests;
}

}  // namespace shim::inline targets
