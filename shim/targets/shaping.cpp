#include "targets/shaping.hpp"

#include <tuple>

#include "targets/serving.hpp"

namespace shim::inline targets {
namespace {

bool is_provided(Image required, const Images& images) {
  if (!required.arch.is_plain()) return contains(images, required);
  if (required.is_native()) return service(required.arch.gpu, images) != Service::none;
  return std::ranges::any_of(images, [required](Image image) {
    return image.code == Code::ptx && image.arch.is_plain() && image.arch.gpu <= required.arch.gpu;
  });
}

/// New native code is of the kind that the list already has, so that an LTO build stays one.
Code native_code_of(const Images& images) {
  const auto has = [&](Code code) { return std::ranges::count(images, code, &Image::code) > 0; };
  return has(Code::lto) && !has(Code::cubin) ? Code::lto : Code::cubin;
}

void remove_ptx_except(Requests& requests, std::optional<Arch> spared) {
  const auto goes = [spared](Image image) { return image.code == Code::ptx && image.arch != spared; };
  Images staying = images_of(requests);
  std::erase_if(staying, goes);
  for (Request& request : requests) {
    Image& image = request.target.image;
    if (!goes(image) || service(image.arch.gpu, staying) != Service::none) continue;
    image.code = native_code_of(staying);
    staying.push_back(image);
  }
  std::erase_if(requests, [&](const Request& request) { return goes(request.target.image); });
}

}  // namespace

Requests with_features_of(const Requests& asked, const Requests& named) {
  Requests result;
  const auto add = [&result](Target target, int asker) {
    if (!contains(images_of(result), target.image)) result.push_back({target, asker});
  };
  for (const auto& [target, asker, is_implied] : named) {
    const Image image = target.image;
    const auto is_native_for_gpu = [image](Image one) { return one.is_native() && one.arch == image.arch; };
    const bool has_cubin = std::ranges::any_of(images_of(named), is_native_for_gpu);
    Targets special;
    for (Target one : targets_of(asked)) {
      if (one.from.is_plain() && one.image.arch.is_plain()) continue;
      one.image.code = image.code;
      if (image.code == Code::ptx) one.image.arch = one.from;
      if (image.arch.is_plain() && (image.is_native() || !has_cubin) && loads(image.arch.gpu, one.image))
        special.push_back(one);
    }
    for (const Target& one : special) add(one, asker);
    // Plain PTX is for later GPUs. A plain cubin beside a special one is built only where it was before.
    if (special.empty() || !image.is_native() || contains(targets_of(asked), target)) add(target, asker);
  }
  return result;
}

Images add_required(Requests& requests, const Images& required, const Support& support) {
  Images ascending = required;  // 8.0 first, and 8.6 then needs nothing
  std::ranges::sort(ascending);
  Images impossible;
  for (Image image : ascending) {
    const Images present = images_of(requests);
    if (image.is_native()) image.code = native_code_of(present);
    if (is_provided(image, present)) continue;
    const bool too_old = image.arch.gpu < support.lowest().gpu;
    const Requests additions = too_old ? Requests() : migrate({{{image.arch, image}}}, support);
    if (additions.empty()) impossible.push_back(image);
    for (const Request& addition : additions) {
      if (!contains(present, addition.target.image)) requests.push_back(addition);
    }
  }
  return impossible;
}

void keep_highest_ptx(Requests& requests) {
  if (requests.empty()) return;
  // Among equals the plain one, since only its PTX runs on later GPUs.
  const Request highest = *std::ranges::max_element(requests, {}, [](const Request& request) {
    const Arch arch = request.target.image.arch;
    return std::tuple(arch.gpu, arch.is_plain(), arch.suffix);
  });
  const Target ptx = make_target(Code::ptx, highest.target.image.arch);
  // That of an `a` or `f` target serves no GPU that its cubin does not.
  if (ptx.from.is_plain() && !contains(images_of(requests), ptx.image))
    requests.push_back({ptx, highest.asker});
  remove_ptx_except(requests, ptx.from);
}

void remove_ptx(Requests& requests) { remove_ptx_except(requests, std::nullopt); }

void compact(Requests& requests) {
  const Images images = images_of(requests);
  std::erase_if(requests, [&](const Request& request) {
    const Image image = request.target.image;
    return image.is_native() && image.arch.is_plain() && std::ranges::any_of(images, [image](Image older) {
             return older.code == image.code && older.arch.gpu < image.arch.gpu &&
                    loads(image.arch.gpu, older);
           });
  });
}

void remove_family_twins(Requests& requests) {
  const Images images = images_of(requests);
  std::erase_if(requests, [&](const Request& request) {
    const Image image = request.target.image;
    return image.is_native() && image.arch.is_plain() &&
           contains(images, Image{image.code, {image.arch.gpu, Suffix::family}});
  });
}

}  // namespace shim::inline targets
