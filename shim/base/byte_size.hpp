#pragma once

#include <algorithm>
#include <compare>
#include <optional>
#include <string>

namespace shim::inline base {

struct ByteSize {
  std::uint64_t bytes = 0;

  auto operator<=>(const ByteSize&) const = default;
};

constexpr ByteSize mebibytes(std::uint64_t count) { return {count << 20U}; }

constexpr ByteSize operator+(ByteSize one, ByteSize other) { return {one.bytes + other.bytes}; }
/// Stops at zero.
constexpr ByteSize operator-(ByteSize one, ByteSize other) {
  return {one.bytes - std::min(one, other).bytes};
}
constexpr ByteSize operator*(ByteSize size, int count) { return {size.bytes * static_cast<unsigned>(count)}; }
constexpr ByteSize percent_of(ByteSize size, int percent) { return ByteSize{size.bytes / 100} * percent; }

/// Reads "24G", "24GB", "24 GiB" or "1.5g". The unit is required, and is always a power of 1024.
std::optional<ByteSize> parse_byte_size(std::string_view text);
/// "512 MiB", "1.5 GiB".
std::string to_string(ByteSize size);

}  // namespace shim::inline base
