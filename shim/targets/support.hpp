#pragma once

#include "base/text.hpp"
#include "targets/target.hpp"

namespace shim::inline targets {

/// The architectures that one toolkit builds for. All but `empty` and `has` need at least one plain one.
class Support {
 public:
  explicit Support(std::vector<Arch> archs = {});

  bool empty() const { return gpus_.empty(); }
  bool has(Arch arch) const { return contains(archs_, arch); }
  bool has_families() const;
  const std::vector<Arch>& archs() const { return archs_; }  ///< ascending
  const Gpus& gpus() const { return gpus_; }                 ///< ascending
  Arch lowest() const { return {gpus_.front()}; }

  /// What -arch=all and -arch=all-major build.
  Images all() const;
  Images all_major() const;

  /// The newest plain image of this kind that `gpu` loads. Tegra code is the last resort for other GPUs.
  std::optional<Image> best_image_for(Gpu gpu, Code code) const;

 private:
  std::vector<Arch> archs_;
  Gpus gpus_;
};

}  // namespace shim::inline targets
