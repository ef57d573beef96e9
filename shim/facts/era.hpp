#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <set>

#include "base/text.hpp"
#include "base/version.hpp"

namespace shim::inline facts {

/// The time that a project was written for, and all else that the objects of one link must agree on. It is
/// empty for a project that has given no evidence.
struct Era {
  enum class LockStep {
    no,
    by_targets,  ///< which say nothing about a file that names newer ones
    by_source,
  };

  std::optional<Version> release = {};  ///< the last that the project can have been written for
  LockStep lock_step = LockStep::no;
  std::string evidence = {};  ///< the most telling, for the user

  std::set<int> architectures = {};  ///< that device code is shown, where the driver would report others
  std::set<std::string> cures = {};  ///< that one file has needed, and that its neighbours must have too

  bool operator==(const Era&) const = default;
  bool empty() const { return *this == Era(); }

  /// Keeps the older of the two in each respect.
  void merge(const Era& other);
};

/// Gives its era to a compile that a link runs again.
inline constexpr const char* kEraVariable = "NVCC_SHIM_ERA";

/// One line.
std::string format_era(const Era& era);
/// Takes any text.
Era parse_era(std::string_view text);

}  // namespace shim::inline facts
