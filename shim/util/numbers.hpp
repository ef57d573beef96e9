#pragma once

#include <charconv>
#include <chrono>

#include "util/byte_size.hpp"

namespace shim {

/// The value of a string that is one decimal number, and fits the type.
template <class Number>
std::optional<Number> parse_number(std::string_view text) {
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

constexpr ByteSize operator+(ByteSize one, ByteSize other) { return {one.bytes + other.bytes}; }
/// Stops at zero.
constexpr ByteSize operator-(ByteSize one, ByteSize other) {
  return {one.bytes - std::min(one, other).bytes};
}
constexpr ByteSize operator*(ByteSize size, int count) { return {size.bytes * static_cast<unsigned>(count)}; }
constexpr ByteSize percent_of(ByteSize size, int percent) { return ByteSize{size.bytes / 100} * percent; }

using Duration = std::chrono::microseconds;

/// Counts from the machine's start, so processes can compare their readings.
inline Duration uptime() {
  return std::chrono::duration_cast<Duration>(std::chrono::steady_clock::now().time_since_epoch());
}

inline Duration unix_time() {
  return std::chrono::duration_cast<Duration>(std::chrono::system_clock::now().time_since_epoch());
}

/// "0.4 s", "59.9 s", "12 min 5 s", "2 h 1 min".
inline std::string spell_duration(Duration duration) {
  const auto tenths = duration.count() / 100'000;
  const auto seconds = tenths / 10;
  if (seconds < 60) return cat(seconds, '.', tenths % 10, " s");
  if (seconds < 3600) return cat(seconds / 60, " min ", seconds % 60, " s");
  return cat(seconds / 3600, " h ", seconds / 60 % 60, " min");
}

/// "1 call", "2 calls".
inline std::string counted(std::int64_t count, std::string_view noun) {
  return cat(count, ' ', noun, count == 1 ? "" : "s");
}

}  // namespace shim
