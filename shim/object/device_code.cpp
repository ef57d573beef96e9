#include "object/device_code.hpp"

#include <map>
#include <set>

#include "base/error.hpp"
#include "base/text.hpp"
#include "object/hip_bundle.hpp"
#include "object/images.hpp"
#include "targets/serving.hpp"

namespace shim::object {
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

constexpr const char* kHiddenByLto =
    "host LTO hides its device code; audit the linked file, or compile with -fno-lto";

bool is_llvm_bitcode(Bytes start) { return start.starts_with("BC\xc0\xde"); }

/// Code for another kind of host: any other ELF file, a Windows program or object, or Mach-O.
bool is_foreign_code(Bytes start) {
  constexpr std::string_view kMagics[] = {ELFMAG, "MZ", "\x64\x86", {"\0\0\xff\xff", 4}, "\xcf\xfa\xed\xfe"};
  return std::ranges::any_of(kMagics, [start](Bytes magic) { return start.starts_with(magic); });
}

/// Throws an Error if a file that we cannot take apart shows signs of device code.
void refuse_hidden_code(Bytes file) {
  constexpr std::string_view kFatHeaderStart("\x50\xed\x55\xba\1\0\x10\0", 8);
  if (is_offload_bundle(file)) return;
  if (has_substring(file, "__hipRegisterFatBinary"))
    throw Error(is_llvm_bitcode(file) ? kHiddenByLto : "it has HIP code, but is not a 64-bit Linux file");
  if (is_tile_ir(file)) throw Error("bare Tile IR names no GPU; audit the fat binary or the object");
  if (is_llvm_bitcode(file) && has_substring(file, "__cudaRegister")) throw Error(kHiddenByLto);
  if (has_substring(file, kFatHeaderStart)) throw Error("it has device code, but is not a 64-bit Linux file");
  if (file.starts_with(ELFMAG) && file.size() < sizeof(Elf32_Ehdr))
    throw Error("truncated or damaged: the ELF header is cut short");
}

/// The same for a host file, where the names of the sections tell.
void refuse_hidden_code(const Elf& host) {
  if (host.sections.empty()) throw Error("it has no section table, which is what leads to the device code");
  const bool registers_code = !host.section(".nvFatBinSegment").content.empty();
  for (const ElfSection& section : host.sections) {
    const std::string_view name = section.name;
    if (name.starts_with(".gnu.lto_") && has_substring(name, "__nv_") && !registers_code)
      throw Error(kHiddenByLto);
    if (name == ".llvm.offloading" && !section.content.empty())
      throw Error("its device code is in Clang's offloading format, which audit cannot read");
  }
}

FatBinaries read_host_file(const Elf& host) {
  refuse_hidden_code(host);
  const std::set<std::uint64_t> linked = device_link_outputs(host);
  FatBinaries found;
  bool has_section = false;
  for (const ElfSection& section : host.sections) {
    const bool is_relocatable = section.name == "__nv_relfatbin";
    if (!is_relocatable && section.name != ".nv_fatbin") continue;
    has_section = true;
    for (FatBinary& fat :
         read_fat_binaries(section.content, is_relocatable ? Stage::relocatable : Stage::whole)) {
      if (!is_relocatable && linked.contains(section.address + fat.offset)) fat.stage = Stage::linked;
      found.push_back(std::move(fat));
    }
  }
  if (!has_section && !host.section(".nvFatBinSegment").content.empty())
    throw Error("it registers device code, but the section .nv_fatbin is gone or has another name");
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

bool can_read_device_code(Bytes start) {
  return is_elf(start) || is_fat_binary(start) || is_ptx(start) || is_offload_bundle(start);
}

bool may_hold_device_code(Bytes start) {
  return can_read_device_code(start) || is_foreign_code(start) || is_llvm_bitcode(start) || is_tile_ir(start);
}

FatBinaries read_device_code(Bytes file) {
  if (is_fat_binary(file)) return read_fat_binaries(file, Stage::whole);
  if (is_ptx(file)) return {{{{Code::ptx, ptx_arch(file)}}, Stage::loose}};
  if (!is_elf(file)) {
    refuse_hidden_code(file);
    return {};
  }
  const Elf elf = read_elf(file);
  if (is_cubin(elf)) return {{{{Code::cubin, cubin_arch(elf)}}, Stage::loose}};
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

}  // namespace shim::object
