#pragma once

#include <array>
#include <compare>
#include <optional>
#include <string>
#include <vector>

// AMD's GPUs. They have nothing like PTX, so a target serves only the processor that it names.

namespace shim::inline targets {

/// A target ID, such as gfx90a:sramecc+:xnack-.
struct Gfx {
  enum class Mode : char { any = 0, on = '+', off = '-' };
  static constexpr std::array<std::string_view, 2> kFeatures = {"sramecc", "xnack"};

  std::string processor;
  std::array<Mode, kFeatures.size()> modes = {};

  auto operator<=>(const Gfx&) const = default;
};

using GfxTargets = std::vector<Gfx>;

/// Takes any processor of the right shape, since only a compiler knows which exist.
std::optional<Gfx> parse_gfx(std::string_view text);
std::string to_string(const Gfx& gfx);

/// Whether `gpu` loads code for one of the `targets`. Unless it says otherwise it has xnack off, as drivers
/// do.
bool is_served(const Gfx& gpu, const GfxTargets& targets);

/// Each target once. Clang wants a feature in all targets of a processor or in none, so one that lacks it
/// becomes two.
GfxTargets with_matching_features(const GfxTargets& targets);

}  // namespace shim::inline targets
