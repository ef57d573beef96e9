#pragma once

#include "base/version.hpp"
#include "store/lock_file.hpp"

namespace shim::store {

/// The minor of a bound that stands for a whole major release.
inline constexpr int kAnyMinor = 99;

/// Both ends count. The newest that the channel has is taken.
struct Releases {
  Version lowest = {12, 0};
  Version highest = {13, kAnyMinor};

  bool includes(Version version) const { return lowest <= version && version <= highest; }
};

/// What "12" or "12.8" stands for; none unless such a CUDA can be installed.
std::optional<Releases> releases_named(std::string_view name);

/// Something for the store to have.
struct Order {
  std::string kind = "cuda";  ///< or gcc
  Releases releases = {};
  Strings libraries = {};
  std::string reason = {};        ///< why it is needed; empty if the user has asked for it
  std::optional<Lock> lock = {};  ///< to follow to the letter
  fs::path store = {};            ///< where it is not the user's own
};

/// "12.8", or "12" for its newest.
std::string release_of(const Order& order);
/// "CUDA 12.8 with cublas (about 600 MB)". With `only_libraries`, the toolkit is there already.
std::string describe(const Order& order, bool only_libraries);
/// The command that installs it.
std::string command_for(const Order& order);

}  // namespace shim::store
