#include "command/nvcc_options.hpp"

#include <array>
#include <numeric>

namespace shim::inline command {
namespace {

static_assert(std::ranges::is_sorted(kOptions, {}, &Option::long_name));

constexpr std::string_view short_name_of(std::uint16_t row) { return kOptions[row].short_name; }

constexpr auto kRowsByShortName = [] {
  std::array<std::uint16_t, std::size(kOptions)> rows{};
  std::iota(rows.begin(), rows.end(), 0);
  std::ranges::sort(rows, {}, short_name_of);
  return rows;
}();

const Option* find_long_option(std::string_view name) {
  const Option* row = std::ranges::lower_bound(kOptions, name, {}, &Option::long_name);
  return row != std::end(kOptions) && row->long_name == name ? row : nullptr;
}

const Option* find_short_option(std::string_view name) {
  const auto* row = std::ranges::lower_bound(kRowsByShortName, name, {}, short_name_of);
  return row != kRowsByShortName.end() && short_name_of(*row) == name ? &kOptions[*row] : nullptr;
}

}  // namespace

const Option* find_option(std::string_view spelling) {
  if (spelling.size() < 2 || spelling[0] != '-') return nullptr;
  const Option* option =
      spelling[1] == '-' ? find_long_option(spelling.substr(2)) : find_short_option(spelling.substr(1));
  return option != nullptr && !option->alias_of.empty() ? find_long_option(option->alias_of) : option;
}

}  // namespace shim::inline command
