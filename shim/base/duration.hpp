#pragma once

#include <chrono>

#include "base/text.hpp"

namespace shim::inline base {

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

}  // namespace shim::inline base
