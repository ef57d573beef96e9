#include "audit/cubin.hpp"

namespace shim {
namespace {

struct CubinAttribute {
  static constexpr std::uint8_t kSizedFormat = 4;  // the value is the size of what follows
  static constexpr std::uint8_t kSpecificTarget = 9;

  std::uint8_t format;
  std::uint8_t name;
  std::uint16_t value;
};

bool has_specific_attribute(Bytes attributes) {
  for (std::size_t at = 0; at < attributes.size(); at += sizeof(CubinAttribute)) {
    const auto attribute = read_record<CubinAttribute>(attributes, at, "an attribute of the cubin");
    if (attribute.name == CubinAttribute::kSpecificTarget) return attribute.value != 0;
    if (attribute.format == CubinAttribute::kSizedFormat) at += attribute.value;
  }
  return false;
}

}  // namespace

Arch cubin_arch(const Elf& cubin) {
  // ABI 8 came with Blackwell and moved the fields. CUDA 13 then moved the `a` into an attribute.
  const unsigned flags = cubin.header.e_flags;
  const bool is_old_abi = cubin.header.e_ident[EI_ABIVERSION] < 8;
  const unsigned number = (is_old_abi ? flags : flags >> 8U) & 0xffU;
  const bool is_specific = (flags & (is_old_abi ? 0x800U : 0x8U)) != 0 ||
                           has_specific_attribute(cubin.section(".nv.compat").content);
  const auto arch = parse_arch(cat(number, is_specific ? "a" : ""));
  if (!arch) throw Error("damaged: the cubin names no GPU");
  return *arch;
}

bool is_empty_cubin(const Elf& cubin) {
  return std::ranges::none_of(cubin.sections, [](const ElfSection& section) {
    return section.is_code || section.name.starts_with(".nv.global") ||
           section.name.starts_with(".nv.constant");
  });
}

}  // namespace shim
