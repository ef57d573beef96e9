#pragma once

#include <compare>
#include <optional>
#include <string>
#include <vector>

namespace shim::inline base {

struct Version {
  int major = 0;
  int minor = 0;

  auto operator<=>(const Version&) const = default;
};

/// Reads "13" or "13.0".
std::optional<Version> parse_version(std::string_view text);
std::string to_string(Version version);

/// Conditions that must all hold, such as ">=12.8 <13". A bound with no minor stands for its whole major.
class VersionRange {
 public:
  static std::optional<VersionRange> parse(std::string_view text);

  bool includes(Version version) const;
  const std::string& spelling() const { return spelling_; }

 private:
  struct Bound {
    std::string relation;
    Version version;
    bool whole_major;
  };
  std::vector<Bound> bounds_;
  std::string spelling_;
};

}  // namespace shim::inline base
