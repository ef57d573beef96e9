#include "audit/device_code.hpp"

#include <set>

#include "audit/cubin.hpp"
#include "audit/ptx.hpp"
#include "targets/serving.hpp"

namespace shim {
namespace {

using Stage = FatBinary::Stage;

/// How host code registers a fat binary, as in the toolkit's fatbinary_section.h.
struct FatWrapper {
  static constexpr std::uint32_t kDeviceLink = 2;

  std::uint32_t magic;
  std::uint32_t version;
  std::uint64_t addresses[2];
};

bool has_device_link(const Elf& host) {
  const Bytes wrappers = host.section(".nvFatBinSegment");
  for (std::size_t at = 0; at + sizeof(FatWrapper) <= wrappers.size(); at += sizeof(FatWrapper)) {
    if (read_record<FatWrapper>(wrappers, at, "a wrapper").version == FatWrapper::kDeviceLink) return true;
  }
  return false;
}

FatBinaries read_host_file(const Elf& host) {
  FatBinaries found = read_fat_binaries(host.section(".nv_fatbin"));
  if (has_device_link(host)) {
    // Only relocations say which wrapper leads to which fat binary; but a device link yields cubins alone.
    for (FatBinary& fat : found) {
      if (std::ranges::all_of(fat.images, &Image::is_native)) fat.stage = Stage::linked;
    }
  }
  for (FatBinary& fat : read_fat_binaries(host.section("__nv_relfatbin")))
    found.push_back({std::move(fat.images), Stage::relocatable});
  return found;
}

/// The PTX with which every relocatable fat binary can be linked again.
std::set<Image> common_ptx(const FatBinaries& library) {
  std::set<Image> common;
  for (const FatBinary& fat : library) {
    if (fat.stage == Stage::relocatable) common.insert(fat.images.begin(), fat.images.end());
  }
  std::erase_if(common, [&](Image wanted) {
    const auto stands_in = [wanted](Image image) {
      return image == wanted ||
             (!image.is_native() && image.arch.is_plain() && loads(wanted.arch.gpu, image));
    };
    return wanted.is_native() || std::ranges::any_of(library, [&](const FatBinary& fat) {
             return fat.stage == Stage::relocatable && std::ranges::none_of(fat.images, stands_in);
           });
  });
  return common;
}

}  // namespace

bool may_hold_device_code(Bytes start) { return is_elf(start) || is_fat_binary(start) || is_ptx(start); }

FatBinaries read_device_code(Bytes file) {
  if (is_fat_binary(file)) return read_fat_binaries(file);
  if (!is_elf(file)) return {{{{Code::ptx, ptx_arch(file)}}, Stage::loose}};
  const Elf elf = read_elf(file);
  if (is_cubin(elf)) return {{{{Code::cubin, cubin_arch(elf)}}, Stage::loose}};
  if (elf.sections.empty()) throw Error("it has no section table, which is what leads to the device code");
  return read_host_file(elf);
}

FatBinaries after_device_link(FatBinaries library) {
  if (std::ranges::count(library, Stage::linked, &FatBinary::stage) == 0) return library;
  const std::set<Image> ptx = common_ptx(library);
  std::erase_if(library, [](const FatBinary& fat) { return fat.stage == Stage::relocatable; });
  for (FatBinary& fat : library) {
    if (fat.stage != Stage::linked) continue;
    fat.images.insert(fat.images.end(), ptx.begin(), ptx.end());
    std::ranges::sort(fat.images);
  }
  return library;
}

}  // namespace shim
