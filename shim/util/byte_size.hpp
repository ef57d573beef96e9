#pragma once

#include <compare>

#include "util/text.hpp"

namespace shim {

struct ByteSize {
  std::uint64_t bytes = 0;

  auto operator<=>(const ByteSize&) const = default;
};

constexpr ByteSize mebibytes(std::uint64_t count) { return {count << 20U}; }

/// Reads "24G", "24GB", "24 GiB" or "1.5g". The unit is required, and is always a power of 1024.
std::optional<ByteSize> parse_byte_size(std::string_view text);
/// "512 MiB", "1.5 GiB".
std::string to_string(ByteSize size);

}  // namespace shim
