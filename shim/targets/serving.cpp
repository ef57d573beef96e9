#include "targets/serving.hpp"

#include <algorithm>

namespace shim::inline targets {

bool loads(Gpu gpu, Image image) {
  const Gpu built_for = image.arch.gpu;
  if (gpu == built_for || other_name(gpu) == built_for) return true;
  if (image.arch.suffix == Suffix::specific || gpu < built_for) return false;
  if (image.code == Code::ptx && image.arch.is_plain()) return true;
  return gpu.generation() == built_for.generation() && !gpu.is_tegra() && !built_for.is_tegra();
}

Service service(Gpu gpu, const Images& images) {
  Service best = Service::none;
  for (const Image& image : images) {
    if (loads(gpu, image)) best = std::max(best, image.is_native() ? Service::native : Service::jit);
  }
  return best;
}

std::string to_string(Service service) {
  return service == Service::native ? "native" : service == Service::jit ? "jit" : "none";
}

Gpus lost_gpus(const Gpus& gpus, const Images& before, const Images& after) {
  Gpus lost;
  for (const Gpu gpu : gpus) {
    if (service(gpu, before) != Service::none && service(gpu, after) == Service::none) lost.push_back(gpu);
  }
  return lost;
}

}  // namespace shim::inline targets
