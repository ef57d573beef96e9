#include "targets/support.hpp"

#include "targets/serving.hpp"

namespace shim::inline targets {

Support::Support(std::vector<Arch> archs) : archs_(std::move(archs)) {
  std::ranges::sort(archs_);
  archs_.erase(std::unique(archs_.begin(), archs_.end()), archs_.end());
  for (const Arch arch : archs_) {
    if (arch.is_plain()) gpus_.push_back(arch.gpu);
  }
}

bool Support::has_families() const {
  return std::ranges::any_of(archs_, [](Arch arch) { return arch.suffix == Suffix::family; });
}

Images Support::all() const {
  Images images;
  for (const Gpu gpu : gpus_) images.push_back({Code::cubin, {gpu}});
  images.push_back(all_major().back());
  return images;
}

Images Support::all_major() const {
  Images images;
  for (const Gpu gpu : gpus_) {
    if (images.empty() || gpu.number % 10 == 0) images.push_back({Code::cubin, {gpu}});
  }
  images.push_back({Code::ptx, images.back().arch});
  return images;
}

std::optional<Image> Support::best_image_for(Gpu gpu, Code code) const {
  std::optional<Image> best;
  for (const Gpu candidate : gpus_) {
    const Image image{code, {candidate}};
    if (candidate == gpu || other_name(candidate) == gpu) return image;
    if (loads(gpu, image) && (!best || !candidate.is_tegra())) best = image;
  }
  return best;
}

}  // namespace shim::inline targets
