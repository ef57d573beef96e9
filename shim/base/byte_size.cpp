#include "base/byte_size.hpp"

#include <charconv>
#include <cmath>

#include "base/text.hpp"

namespace shim::inline base {

std::optional<ByteSize> parse_byte_size(std::string_view text) {
  double amount = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), amount, std::chars_format::fixed);
  const std::string unit = lowercase(trim({end, text.end()}));
  if (error != std::errc() || unit.empty()) return std::nullopt;
  const auto power = std::string_view("kmgt").find(unit[0]);
  constexpr std::string_view kEndings[] = {"", "b", "i", "ib"};
  if (power == std::string_view::npos || !contains(kEndings, unit.substr(1))) return std::nullopt;
  const double bytes = std::ldexp(amount, 10 * static_cast<int>(power + 1));
  if (!(bytes >= 1024 && bytes < 0x1p62)) return std::nullopt;
  return ByteSize{static_cast<std::uint64_t>(bytes)};
}

std::string to_string(ByteSize size) {
  constexpr std::string_view kUnits[] = {"B", "KiB", "MiB", "GiB", "TiB"};
  std::size_t unit = 0;
  while (unit + 1 < std::size(kUnits) && (size.bytes >> (10 * (unit + 1))) != 0) ++unit;
  const auto tenths = std::llround(std::ldexp(static_cast<double>(size.bytes), -10 * int(unit)) * 10);
  return cat(tenths / 10, tenths % 10 != 0 ? cat('.', tenths % 10) : "", ' ', kUnits[unit]);
}

}  // namespace shim::inline base
