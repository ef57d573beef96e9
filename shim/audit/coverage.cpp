#include "audit/coverage.hpp"

#include <set>

#include "targets/serving.hpp"

namespace shim {
namespace {

constexpr std::size_t kListsOfADispatcher = 3;

Service service_of(Need need, const FatBinary& fat) {
  if (!need.by_ptx) return service(need.gpu, fat.images);
  const auto is_portable_ptx = [need](Image image) {
    return !image.is_native() && image.arch.is_plain() && loads(need.gpu, image);
  };
  return std::ranges::any_of(fat.images, is_portable_ptx) ? Service::jit : Service::none;
}

bool is_specialised(const FatBinary& fat) {
  // -arch=sm_90a adds plain PTX to its cubin.
  const auto has_suffix = [](Image image) { return !image.arch.is_plain(); };
  const auto is_plain_cubin = [](Image image) { return image.is_native() && image.arch.is_plain(); };
  return fat.stage == FatBinary::Stage::loose ||
         (std::ranges::any_of(fat.images, has_suffix) && std::ranges::none_of(fat.images, is_plain_cubin));
}

}  // namespace

std::string to_string(Need need) { return cat(need.gpu, need.by_ptx ? "+PTX" : ""); }

std::string to_string(Coverage coverage) {
  constexpr const char* kNames[] = {"none", "partial", "jit", "native"};
  return kNames[static_cast<int>(coverage)];
}

Coverage coverage(Need need, const FatBinaries& library) {
  std::set<Service> services;
  for (const FatBinary& fat : library) services.insert(service_of(need, fat));
  if (services.empty() || *services.rbegin() == Service::none) return Coverage::none;
  if (services.contains(Service::none)) return Coverage::partial;
  return services.contains(Service::jit) ? Coverage::jit : Coverage::native;
}

std::vector<const FatBinary*> gaps(Need need, const FatBinaries& library) {
  std::vector<const FatBinary*> lacking;
  for (const FatBinary& fat : library) {
    if (service_of(need, fat) == Service::none) lacking.push_back(&fat);
  }
  return lacking;
}

bool gaps_look_deliberate(Need need, const FatBinaries& library) {
  std::set<Images> lists;
  for (const FatBinary& fat : library) lists.insert(fat.images);
  return lists.size() >= kListsOfADispatcher ||
         std::ranges::all_of(gaps(need, library), [](const FatBinary* fat) { return is_specialised(*fat); });
}

}  // namespace shim
