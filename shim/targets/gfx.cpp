#include "targets/gfx.hpp"

#include "base/text.hpp"

namespace shim::inline targets {
namespace {

constexpr std::size_t kXnack = 1;

/// Each with the processors that load it.
constexpr std::pair<std::string_view, const char*> kGenericProcessors[] = {{"gfx9-generic", "gfx90[02469c]"},
                                                                           {"gfx9-4-generic", "gfx9[45]?"},
                                                                           {"gfx10-1-generic", "gfx101?"},
                                                                           {"gfx10-3-generic", "gfx103?"},
                                                                           {"gfx11-generic", "gfx11[05]?"},
                                                                           {"gfx12-generic", "gfx120?"},
                                                                           {"amdgcnspirv", "gfx*"}};

bool is_processor(const std::string& name) {
  return matches_glob("gfx[6-9][0-9][0-9a-f]", name) || matches_glob("gfx1[0-9][0-9][0-9a-f]", name) ||
         std::ranges::any_of(kGenericProcessors, [&name](const auto& row) { return row.first == name; });
}

bool loads_gfx(const Gfx& gpu, const Gfx& target) {
  const auto covers = [&](const auto& row) {
    return row.first == target.processor && matches_glob(row.second, gpu.processor);
  };
  if (gpu.processor != target.processor && std::ranges::none_of(kGenericProcessors, covers)) return false;
  for (std::size_t i = 0; i < gpu.modes.size(); ++i) {
    const Gfx::Mode mode = i == kXnack && gpu.modes[i] == Gfx::Mode::any ? Gfx::Mode::off : gpu.modes[i];
    if (mode != Gfx::Mode::any && target.modes[i] != Gfx::Mode::any && mode != target.modes[i]) return false;
  }
  return true;
}

}  // namespace

std::optional<Gfx> parse_gfx(std::string_view text) {
  Gfx gfx{std::string(text.substr(0, text.find(':')))};
  if (contains(text, '\0') || !is_processor(gfx.processor)) return std::nullopt;
  for (const std::string_view feature : split(text.substr(gfx.processor.size()), ":")) {
    const auto* name = std::ranges::find(Gfx::kFeatures, feature.substr(0, feature.size() - 1));
    if (name == Gfx::kFeatures.end() || (feature.back() != '+' && feature.back() != '-')) return std::nullopt;
    Gfx::Mode& mode = gfx.modes.at(static_cast<std::size_t>(name - Gfx::kFeatures.begin()));
    if (std::exchange(mode, static_cast<Gfx::Mode>(feature.back())) != Gfx::Mode::any) return std::nullopt;
  }
  return gfx;
}

std::string to_string(const Gfx& gfx) {
  std::string text = gfx.processor;
  for (std::size_t i = 0; i < gfx.modes.size(); ++i) {
    if (gfx.modes[i] != Gfx::Mode::any) text += cat(':', Gfx::kFeatures[i], static_cast<char>(gfx.modes[i]));
  }
  return text;
}

bool is_served(const Gfx& gpu, const GfxTargets& targets) {
  return std::ranges::any_of(targets, [&gpu](const Gfx& target) { return loads_gfx(gpu, target); });
}

GfxTargets with_matching_features(const GfxTargets& targets) {
  GfxTargets result = targets;
  for (std::size_t i = 0; i < Gfx::kFeatures.size(); ++i) {
    const GfxTargets before = std::exchange(result, {});
    for (Gfx target : before) {
      const Gfx::Mode own = target.modes[i];
      const bool splits = own == Gfx::Mode::any && std::ranges::any_of(before, [&](const Gfx& other) {
                            return other.processor == target.processor && other.modes[i] != own;
                          });
      for (const Gfx::Mode mode : {Gfx::Mode::off, Gfx::Mode::on}) {
        target.modes[i] = splits ? mode : own;
        if (!contains(result, target)) result.push_back(target);
      }
    }
  }
  return result;
}

}  // namespace shim::inline targets
