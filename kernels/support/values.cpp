#include "support/values.hpp"

#include <algorithm>
#include <cmath>
#include <random>
#include <sstream>

namespace fused::support {

Values Format::round(Values values) const {
  alignas(float) unsigned char stored[sizeof(float)];
  for (double& value : values) {
    encode(value, stored);
    value = decode(stored);
  }
  return values;
}

Values uniform(const Format& format, std::size_t count, double low, double high) {
  static std::mt19937 generator;
  Values values(count);
  for (double& value : values) value = low + (high - low) * 0x1p-32 * static_cast<double>(generator());
  return format.round(std::move(values));
}

double max_abs(const Values& values) {
  double largest = 0;
  for (const double value : values) largest = std::max(largest, std::abs(value));
  return largest;
}

Comparison compare(const Format& format, const Values& actual, const Values& expected, double terms) {
  constexpr double kArithmetic = 32 * kFormat<float>.rounding;
  if (actual.size() != expected.size()) return {false, HUGE_VAL, "the sizes differ"};
  double worst = 0;
  for (std::size_t i = 0; i < actual.size(); ++i) {
    const double size = std::abs(expected[i]);
    const double allowed = format.rounding * size + format.smallest + kArithmetic * (size + terms);
    const double share = actual[i] == expected[i] ? 0 : std::abs(actual[i] - expected[i]) / allowed;
    if (std::isnan(share) || share > 1) {
      std::ostringstream detail;
      detail.precision(9);
      detail << "element " << i << " is " << actual[i] << ", not " << expected[i] << " +/- " << allowed;
      return {false, share, detail.str()};
    }
    worst = std::max(worst, share);
  }
  return {true, worst, ""};
}

}  // namespace fused::support
