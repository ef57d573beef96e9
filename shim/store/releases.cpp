#include "store/releases.hpp"

namespace shim::store {
namespace {

constexpr Version kLastOf12{12, kAnyMinor};
constexpr Version kFirstOf13{13, 0};

/// Those that build its own cubin.
Releases releases_serving(Gpu gpu) {
  const int number = gpu.number;
  if (number < 50) return {{}, {11, kAnyMinor}};
  if (number < 75) return {.highest = kLastOf12};
  if (number == 88 || number == 110 || number > 121) return {kFirstOf13};
  if (number == 103 || number == 121) return {{12, 9}};
  return number >= 100 ? Releases{{12, 8}} : Releases();
}

/// False, and no change, if the two have none in common.
bool narrow(Releases& releases, const Releases& bound) {
  const Releases both{std::max(releases.lowest, bound.lowest), std::min(releases.highest, bound.highest)};
  if (both.lowest > both.highest) return false;
  releases = both;
  return true;
}

}  // namespace

std::optional<Releases> releases_for(const Needs& needs) {
  Releases releases;
  if (needs.torch && !narrow(releases, {{needs.torch->major, 0}, {needs.torch->major, kAnyMinor}}))
    return std::nullopt;
  bool serves_one = needs.named.empty();
  for (const Gpu gpu : needs.named) serves_one |= narrow(releases, releases_serving(gpu));
  if (!serves_one) return std::nullopt;
  for (const Gpu gpu : needs.others) narrow(releases, releases_serving(gpu));
  // A later release than PyTorch's may call what its runtime lacks, and the driver cannot read its PTX.
  if (const auto newest = needs.torch ? needs.torch : needs.driver)
    narrow(releases, {.highest = std::max(*newest, releases.lowest)});
  // With neither to go by, take the PTX that every driver of the major release reads. A kernel that cannot be
  // loaded leaves wrong values in a program that does not check its launches.
  else if (releases.highest.major == kFirstOf13.major)
    narrow(releases, {.highest = std::max(kFirstOf13, releases.lowest)});
  return releases;
}

bool serves(const Support& support, Gpu gpu) {
  return support.best_image_for(gpu, Code::cubin) || support.best_image_for(gpu, Code::ptx);
}

}  // namespace shim::store
