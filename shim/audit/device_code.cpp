#include "audit/device_code.hpp"

#include <map>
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
  std::uint64_t fat_binary;
  std::uint64_t link_inputs;
};

/// The addresses of the fat binaries that a device link made. In an object they count from the section's
/// start.
std::set<std::uint64_t> device_link_outputs(const Elf& host) {
  const ElfSection wrappers = host.section(".nvFatBinSegment");
  std::map<std::uint64_t, std::uint64_t> pointers;  // by their own address
  for (std::size_t at = 0; at + sizeof(FatWrapper) <= wrappers.content.size(); at += sizeof(FatWrapper)) {
    const auto wrapper = read_record<FatWrapper>(wrappers.content, at, "a wrapper");
    if (wrapper.version == FatWrapper::kDeviceLink)
      pointers[wrappers.address + at + offsetof(FatWrapper, fat_binary)] = wrapper.fat_binary;
  }
  if (pointers.empty()) return {};
  // Some linkers leave a pointer zero, for the loader to fill in.
  const Bytes relocations = host.section(".rela.dyn").content;
  for (std::size_t at = 0; at + sizeof(Elf64_Rela) <= relocations.size(); at += sizeof(Elf64_Rela)) {
    const auto relocation = read_record<Elf64_Rela>(relocations, at, "a relocation");
    const auto pointer = pointers.find(relocation.r_offset);
    if (pointer != pointers.end()) pointer->second = static_cast<std::uint64_t>(relocation.r_addend);
  }
  std::set<std::uint64_t> outputs;
  for (const auto& [place, address] : pointers) outputs.insert(address);
  return outputs;
}

/// Under GCC's -flto the fat binary stays in the compiler's own format until the link.
bool has_cuda_under_host_lto(const Elf& host) {
  return std::ranges::any_of(host.sections, [](const ElfSection& section) {
    return section.name.starts_with(".gnu.lto_") && has_substring(section.name, "__nv_");
  });
}

FatBinaries read_host_file(const Elf& host) {
  if (host.section(".nvFatBinSegment").content.empty() && has_cuda_under_host_lto(host))
    throw Error("host LTO hides its device code; audit the linked file, or compile with -fno-lto");
  const ElfSection section = host.section(".nv_fatbin");
  const std::set<std::uint64_t> linked = device_link_outputs(host);
  FatBinaries found = read_fat_binaries(section.content, Stage::whole);
  for (FatBinary& fat : found) {
    if (linked.contains(section.address + fat.offset)) fat.stage = Stage::linked;
  }
  std::ranges::move(read_fat_binaries(host.section("__nv_relfatbin").content, Stage::relocatable),
                    std::back_inserter(found));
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
  if (is_fat_binary(file)) return read_fat_binaries(file, Stage::whole);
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
