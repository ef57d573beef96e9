#include "targets/arch_tests.hpp"

#include <array>

#include "base/text.hpp"
#include "base/tokens.hpp"

namespace shim::inline targets {
namespace {

constexpr std::string_view kArchMacro = "__CUDA_ARCH__";
/// Each with its mirror image.
constexpr std::pair<std::string_view, std::string_view> kRelations[] = {
    {">=", "<="}, {"<=", ">="}, {"==", "=="}, {"!=", "!="}, {">", "<"}, {"<", ">"}};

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
  // Most tests are in directives, each of which would be one token.
  const std::string text = replace_all(std::string(source), "#", " ");
  Tokens tokens(text);
  std::array<std::string_view, 3> latest;
  int line = 1;
  const char* counted_to = text.data();
  for (std::string_view token = tokens.next(); !token.empty(); token = tokens.next()) {
    if (token == "(" || token == ")" || token == "\\") continue;
    if (token == "=" && latest[2].size() == 1 && latest[2].data() + 1 == token.data()) {
      latest[2] = {latest[2].data(), 2};
      continue;
    }
    line += static_cast<int>(std::count(std::exchange(counted_to, token.data()), token.data(), '\n'));
    latest = {latest[1], latest[2], token};
    if (auto test = as_arch_test(latest, line)) tests.push_back(std::move(*test));
  }
  return tests;
}

}  // namespace shim::inline targets
