#pragma once

#include <archive.h>
#include <archive_entry.h>
#include <elf.h>
#include <lz4.h>
#include <zstd.h>

#include <cstdio>

#include "base/text.hpp"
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

enum class Packing : u64 { none = 0, lz4 = 0x2000, zstd = 0x8000 };

inline std::string packed(const std::string& content, Packing packing) {
  if (packing == Packing::none) return content;
  std::string out(ZSTD_compressBound(content.size()), '\0');
  out.resize(
      packing == Packing::zstd
          ? ZSTD_compress(out.data(), out.size(), content.data(), content.size(), 1)
          : static_cast<std::size_t>(LZ4_compress_default(
                content.data(), out.data(), static_cast<int>(content.size()), static_cast<int>(out.size()))));
  return out;
}

inline std::string entry(std::string_view name, const std::string& content, Packing packing = Packing::none) {
  const Image image = parse_image(name).value_or(Image());
  const u16 kind = image.code == Code::cubin ? 2 : image.code == Code::ptx ? 1 : 8;
  const u64 suffix = image.arch.is_plain() ? 0 : image.arch.suffix == Suffix::specific ? 0x100000 : 0x200000;
  const std::string payload = packed(content, packing);
  const bool is_packed = packing != Packing::none;
  return pack(kind, u16{0x101}, u32{64}, u64{payload.size()},
              static_cast<u32>(is_packed ? payload.size() : 0), u32{0}, u16{8}, u16{1}, image.arch.gpu.number,
              u64{0}, suffix | static_cast<u64>(packing), u64{0}, u64{is_packed ? content.size() : 0}) +
         payload;
}

inline std::string with_kind(u16 kind, std::string entry) {
  return entry.replace(0, sizeof kind, pack(kind));
}

/// An entry as `--concat` makes it. Each part is an image's name and its content.
inline std::string group(const std::vector<Part>& images) {
  std::string headers;
  std::string content;
  for (const Part& image : images) {
    headers +=
        entry(image.name, image.content).substr(0, 64).replace(4, 4, pack(static_cast<u32>(content.size())));
    content += image.content;
  }
  const auto size = static_cast<u32>(8 + headers.size());
  return with_kind(0x100, entry("sm_10", content, Packing::zstd))
      .replace(4, 4, pack(64 + size))
      .insert(64, pack(static_cast<u32>(images.size()), size) + headers);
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

using WriterSetting = int (*)(::archive*);

inline constexpr WriterSetting kZip = archive_write_set_format_zip, kTar = archive_write_set_format_ustar,
                               kCpio = archive_write_set_format_cpio_newc,
                               kRaw = archive_write_set_format_raw;
inline constexpr WriterSetting kPlain = archive_write_add_filter_none, kGzip = archive_write_add_filter_gzip,
                               kBzip2 = archive_write_add_filter_bzip2, kXz = archive_write_add_filter_xz,
                               kZstd = archive_write_add_filter_zstd;

/// The members of a zip file are stored as they are.
inline std::string bundle(WriterSetting format, WriterSetting filter, const std::vector<Part>& members) {
  std::string out(1 << 16, '\0');
  std::size_t size = 0;
  ::archive* writer = archive_write_new();
  format(writer);
  filter(writer);
  archive_write_set_format_option(writer, "zip", "compression", "store");
  archive_write_set_bytes_in_last_block(writer, 1);
  archive_write_open_memory(writer, out.data(), out.size(), &size);
  for (const auto& [name, content] : members) {
    archive_entry* header = archive_entry_new();
    archive_entry_set_pathname(header, name.c_str());
    archive_entry_set_mode(header, AE_IFREG | 0644);
    archive_entry_set_size(header, static_cast<la_int64_t>(content.size()));
    archive_write_header(writer, header);
    archive_write_data(writer, content.data(), content.size());
    archive_entry_free(header);
  }
  archive_write_free(writer);
  return out.substr(0, size);
}

inline std::string zip(const std::vector<Part>& members) { return bundle(kZip, kPlain, members); }

inline std::string deb(const std::vector<Part>& members) {
  return archive({{"debian-binary", "2.0\n"},
                  {"control.tar.gz", bundle(kTar, kGzip, {{"control", "Package: p"}})},
                  {"data.tar.gz", bundle(kTar, kGzip, members)}});
}

/// A lead, a header with no tags, and the payload.
inline std::string rpm(const std::string& payload) {
  return cat("\xed\xab\xee\xdb\3", std::string(91, '\0'), "\x8e\xad\xe8\1", std::string(12, '\0'), payload);
}

}  // namespace shim::samples
