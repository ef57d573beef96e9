#pragma once

#include <elf.h>
#include <zlib.h>

#include <cstdio>

#include "targets/target.hpp"

// The smallest files of each kind that audit reads, built field by field. The end-to-end tests use real ones.

namespace shim::samples {

struct Part {
  std::string name;
  std::string content;
};

template <class... Fields>
std::string pack(const Fields&... fields) {
  return cat(std::string(reinterpret_cast<const char*>(&fields), sizeof fields)...);
}

using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;

/// Every section has the address 0, as in an object. Those named .text* hold code.
inline std::string elf(std::vector<Part> sections, u16 machine = EM_X86_64, u32 flags = 0, int abi = 0) {
  sections.insert(sections.begin(), Part());
  sections.push_back({".shstrtab", ""});
  std::string names;
  std::string body;
  std::string table;
  for (const Part& section : sections) {
    Elf64_Shdr entry{};
    entry.sh_name = static_cast<u32>(names.size());
    names += section.name + '\0';
    const std::string& content = &section == &sections.back() ? names : section.content;
    entry.sh_type = SHT_PROGBITS;
    entry.sh_flags = section.name.starts_with(".text") ? SHF_EXECINSTR : 0;
    entry.sh_offset = sizeof(Elf64_Ehdr) + body.size();
    entry.sh_size = content.size();
    body += content;
    table += pack(entry);
  }
  Elf64_Ehdr header{};
  std::ranges::copy(std::string_view(ELFMAG "\2\1\1"), header.e_ident);
  header.e_ident[EI_ABIVERSION] = static_cast<unsigned char>(abi);
  header.e_machine = machine;
  header.e_flags = flags;
  header.e_shoff = sizeof header + body.size();
  header.e_shnum = static_cast<u16>(sections.size());
  header.e_shstrndx = static_cast<u16>(sections.size() - 1);
  return pack(header) + body + table;
}

inline std::string cubin(u32 gpu, const std::string& section = ".text.k") {
  return elf({{section, "code"}}, EM_CUDA, gpu << 8U, 8);
}

/// With an `uncompressed_size`, the payload counts as compressed.
inline std::string entry(std::string_view name, const std::string& payload, u64 uncompressed_size = 0) {
  const Image image = parse_image(name).value_or(Image());
  const u16 kind = image.code == Code::cubin ? 2 : image.code == Code::ptx ? 1 : 8;
  const u64 flags = image.arch.is_plain() ? 0 : image.arch.suffix == Suffix::specific ? 0x100000 : 0x200000;
  const auto compressed_size = static_cast<u32>(uncompressed_size == 0 ? 0 : payload.size());
  return pack(kind, u16{0x101}, u32{64}, u64{payload.size()}, compressed_size, u32{0}, u16{8}, u16{1},
              image.arch.gpu.number, u64{0}, flags, u64{0}, uncompressed_size) +
         payload;
}

inline std::string fat_binary_of(const std::string& entries) {
  return pack(u32{0xba55ed50}, u16{1}, u16{16}, u64{entries.size()}) + entries;
}

/// `images` is a list such as "sm_80 compute_80".
inline std::string fat_binary(std::string_view images) {
  return fat_binary_of(
      join(split(images, " "), "", [](std::string_view name) { return entry(name, "code"); }));
}

inline std::string object(std::string_view images) { return elf({{".nv_fatbin", fat_binary(images)}}); }

/// Registers the fat binary at `address` as the output of a device link.
inline std::string link_wrapper(u64 address) { return pack(u32{0x466243b1}, u32{2}, address, u64{0}); }

inline std::string ar_header(const std::string& name, std::size_t size) {
  char header[128];
  std::snprintf(header, sizeof header, "%-48.16s%-10zu`\n", name.c_str(), size);
  return header;
}

/// The names are as they stand in the headers: "a.o/", "//", "/0".
inline std::string archive(const std::vector<Part>& members) {
  return "!<arch>\n" + join(members, "", [](const Part& member) {
           return cat(ar_header(member.name, member.content.size()), member.content,
                      member.content.size() % 2 == 0 ? "" : "\n");
         });
}

/// The content is stored as it is, whatever `method` claims.
inline std::string zip(const std::vector<Part>& members, u16 method = 0) {
  std::string body;
  std::string directory;
  for (const auto& [name, content] : members) {
    const auto size = static_cast<u32>(content.size());
    const auto checksum = static_cast<u32>(crc32(0, reinterpret_cast<const Bytef*>(content.data()), size));
    const std::string facts =
        pack(u16{20}, u16{0}, method, u32{0}, checksum, size, size, static_cast<u16>(name.size()), u16{0});
    directory +=
        cat("PK\1\2", pack(u16{20}), facts, pack(u16{0}, u64{0}, static_cast<u32>(body.size())), name);
    body += cat("PK\3\4", facts, name, content);
  }
  const auto count = static_cast<u16>(members.size());
  return cat(
      body, directory, "PK\5\6",
      pack(u32{0}, count, count, static_cast<u32>(directory.size()), static_cast<u32>(body.size()), u16{0}));
}

}  // namespace shim::samples
