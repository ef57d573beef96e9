// Making inputs that a storage type holds exactly, and judging outputs by that type's precision.
#pragma once

#include <string>

#include "support/reference.hpp"

namespace fused::support {

using reference::Values;

// A storage type as a value, which spares most test code from being a template.
struct Format {
  std::size_t bytes;
  double rounding;  // The largest relative error of rounding to it.
  double smallest;  // Its spacing near zero. For fp32 and bf16, the smallest normal number.
  void (*encode)(double value, void* to);
  double (*decode)(const void* from);

  [[nodiscard]] Values round(Values values) const;
};

template <typename T>
constexpr Format make_format(double rounding, double smallest) {
  return {sizeof(T), rounding, smallest,
          [](double value, void* to) { *static_cast<T*>(to) = static_cast<T>(static_cast<float>(value)); },
          [](const void* from) -> double { return static_cast<float>(*static_cast<const T*>(from)); }};
}

template <typename T>
inline constexpr Format kFormat = make_format<T>(0, 0);  // Small integers are exact.
template <>
inline constexpr Format kFormat<float> = make_format<float>(0x1p-24, 0x1p-126);
template <>
inline constexpr Format kFormat<__half> = make_format<__half>(0x1p-11, 0x1p-24);
template <>
inline constexpr Format kFormat<__nv_bfloat16> = make_format<__nv_bfloat16>(0x1p-8, 0x1p-126);

// Spread evenly over [low, high], from a sequence that is the same on each run and each machine.
Values uniform(const Format& format, std::size_t count, double low = -1, double high = 1);

double max_abs(const Values& values);

struct Comparison {
  bool agrees;
  double worst;  // The largest error, as a share of what is allowed.
  std::string detail;
};

// An output may be off by its one rounding to `format`, and by a few fp32 roundings of the terms that
// it was computed from. `terms` is their magnitude, where cancellation can leave the result smaller.
// A NaN on either side never agrees.
Comparison compare(const Format& format, const Values& actual, const Values& expected, double terms = 0);

}  // namespace fused::support
