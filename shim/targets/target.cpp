#include "targets/target.hpp"

#include <set>

#include "base/text.hpp"

namespace shim::inline targets {
namespace {

constexpr std::string_view kPrefixes[] = {"sm_", "compute_", "lto_"};  // in the order of Code

}  // namespace

bool Gpu::is_tegra() const {
  constexpr int kTegra[] = {32, 53, 62, 72, 87, 88, 101, 110};
  return contains(kTegra, number);
}

bool Gpu::is_plausible() const { return (number >= 100 && number < 200) || contains(released_gpus(), *this); }

Gpus released_gpus() {
  return gpus_listed_in(
      "10 11 12 13 20 21 30 32 35 37 50 52 53 60 61 62 70 72 75 80 86 87 88 89 90 100 103 110 120 121");
}

std::optional<Gpu> other_name(Gpu gpu) {
  if (gpu.number == 101) return Gpu{110};
  if (gpu.number == 110) return Gpu{101};
  return std::nullopt;
}

Targets targets_for(const Images& images) {
  Targets targets;
  for (const Image& image : images) targets.push_back({image.arch, image});
  return targets;
}

Images images_of(const Targets& targets) {
  Images images;
  for (const Target& target : targets) {
    if (!contains(images, target.image)) images.push_back(target.image);
  }
  return images;
}

std::string to_string(Gpu gpu) { return cat(gpu.generation(), '.', gpu.number % 10); }

std::string to_string(Arch arch) {
  return arch.is_plain() ? cat(arch.gpu.number) : cat(arch.gpu.number, static_cast<char>(arch.suffix));
}

std::string to_string(Image image) { return cat(kPrefixes[static_cast<int>(image.code)], image.arch); }

std::optional<Arch> parse_arch(std::string_view text) {
  Suffix suffix = Suffix::none;
  if (text.ends_with('a') || text.ends_with('f')) {
    suffix = static_cast<Suffix>(text.back());
    text.remove_suffix(1);
  }
  // Suffixes began with 90a and 100f; anything lower is a typing error, and not an old target.
  const int lowest = suffix == Suffix::family ? 100 : suffix == Suffix::specific ? 90 : 10;
  const auto number = parse_count(text);
  if (!number || text.starts_with('0') || *number < lowest || *number > 999) return std::nullopt;
  return Arch{{*number}, suffix};
}

std::optional<Image> parse_image(std::string_view text) {
  for (const Code code : {Code::cubin, Code::ptx, Code::lto}) {
    const std::string_view prefix = kPrefixes[static_cast<int>(code)];
    if (!text.starts_with(prefix)) continue;
    if (const auto arch = parse_arch(text.substr(prefix.size()))) return Image{code, *arch};
  }
  return std::nullopt;
}

Gpus gpus_listed_in(std::string_view text) {
  std::set<Gpu> gpus;
  for (const std::string_view word : split(text, ", \n")) {
    if (const auto arch = parse_arch(word)) gpus.insert(arch->gpu);
  }
  return {gpus.begin(), gpus.end()};
}

}  // namespace shim::inline targets
