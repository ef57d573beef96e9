#include "object/elf.hpp"

#include <algorithm>

namespace shim::object {
namespace {

constexpr std::size_t kLongestSectionName = 96;

std::string_view section_name(Bytes names, std::uint64_t offset) {
  if (offset >= names.size()) return {};
  const Bytes name = names.substr(offset, kLongestSectionName);
  return name.substr(0, name.find('\0'));
}

}  // namespace

ElfSection Elf::section(std::string_view name) const {
  const auto found = std::ranges::find(sections, name, &ElfSection::name);
  return found == sections.end() ? ElfSection() : *found;
}

bool is_elf(Bytes start) { return start.starts_with(ELFMAG "\2\1"); }

Elf read_elf(Bytes file) {
  Elf elf{read_record<Elf64_Ehdr>(file, 0, "the ELF header"), {}};
  // A cubin ends with this table.
  slice(file, elf.header.e_phoff, std::uint64_t{elf.header.e_phnum} * elf.header.e_phentsize,
        "the table of segments");
  if (elf.header.e_shoff == 0) return elf;
  const auto entry = [&](std::uint64_t index) {
    return read_record<Elf64_Shdr>(file, elf.header.e_shoff + index * sizeof(Elf64_Shdr),
                                   "the section table");
  };
  // Numbers too large for the ELF header stand in the first entry.
  const Elf64_Shdr first = entry(0);
  const std::uint64_t count = elf.header.e_shnum == 0 ? first.sh_size : elf.header.e_shnum;
  const Elf64_Shdr table = entry(elf.header.e_shstrndx == SHN_XINDEX ? first.sh_link : elf.header.e_shstrndx);
  const Bytes names = slice(file, table.sh_offset, table.sh_size, "the table of section names");

  for (std::uint64_t index = 1; index < count; ++index) {
    const Elf64_Shdr section = entry(index);
    // Cubins have their own types for sections that take no room in the file.
    const bool is_stored = section.sh_type >= SHT_LOPROC
                               ? (section.sh_flags & SHF_ALLOC) == 0
                               : section.sh_type != SHT_NOBITS && section.sh_type != SHT_NULL;
    elf.sections.push_back(
        {section_name(names, section.sh_name), section.sh_addr, (section.sh_flags & SHF_EXECINSTR) != 0,
         is_stored ? slice(file, section.sh_offset, section.sh_size, "a section") : Bytes(),
         section.sh_addralign});
  }
  return elf;
}

}  // namespace shim::object
