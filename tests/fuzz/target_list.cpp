#include <set>

#include "base/error.hpp"
#include "fuzz_target.hpp"
#include "targets/target_list.hpp"

namespace shim {
namespace {

std::string sorted_images(const TargetList& list) {
  return join(std::set(list.images.begin(), list.images.end()), " ");
}

void fuzz_target_list(std::string_view input) {
  TargetList list;
  try {
    list = parse_target_list(input);
  } catch (const Error&) {
    return;
  }
  // Only sm_13 and the like name a GPU of 2008, since 1.3 is more likely a slip.
  if (std::ranges::any_of(list.images, [](Image image) { return image.arch.gpu.generation() == 1; })) return;
  const TargetList again = parse_target_list(to_string(list));
  CHECK(sorted_images(again) == sorted_images(list));
  CHECK(to_string(again) == to_string(list));
  for (const Image image : list.images) CHECK((parse_image(to_string(image)) == image));
  for (const std::string_view format : kListFormats)
    CHECK(format_target_list(list.images, format).empty() == (list.images.empty() || format == "hip"));
  const GfxTargets matched = with_matching_features(list.gfx);
  for (const Gfx& gpu : list.gfx) CHECK(is_served(gpu, matched));
  CHECK((with_matching_features(matched) == matched));
}

Strings target_list_seeds() {
  return {"7.5;8.0 9.0a,12.0+PTX", "SM_80 compute_100f 80-real 90-virtual", "all all-major local",
          "gfx90a gfx90a:xnack+ gfx906:sramecc-,gfx11-generic"};
}

[[maybe_unused]] const bool kTargetList =
    register_fuzz_target("target_list", {fuzz_target_list, target_list_seeds});

}  // namespace
}  // namespace shim
