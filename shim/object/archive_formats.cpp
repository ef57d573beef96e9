#include "object/archive_formats.hpp"

#include "base/text.hpp"
#include "object/elf.hpp"

namespace shim::object {
namespace {

using namespace std::string_view_literals;

bool has_at(Bytes file, std::uint64_t offset, Bytes magic) {
  return offset <= file.size() && file.substr(offset).starts_with(magic);
}

bool starts_with_any(Bytes file, std::initializer_list<Bytes> magics) {
  return std::ranges::any_of(magics, [file](Bytes magic) { return file.starts_with(magic); });
}

/// A little-endian number; 0 past the end of the file.
template <class Number>
std::uint64_t number_at(Bytes file, std::uint64_t offset) {
  const bool fits = offset <= file.size() && file.size() - offset >= sizeof(Number);
  return fits ? read_record<Number>(file, offset, "a number") : 0;
}

constexpr auto u16_at = number_at<std::uint16_t>;
constexpr auto u32_at = number_at<std::uint32_t>;
constexpr auto u64_at = number_at<std::uint64_t>;

bool is_skippable_frame(Bytes file) { return (u32_at(file, 0) & ~0xfU) == 0x184d2a50; }

/// The format of Unix V7 has no magic, only the sum of the header's bytes.
bool is_tar(Bytes file) {
  constexpr std::size_t kHeader = 512, kSumAt = 148, kSumSize = 8, kMagicAt = 257;
  if (has_at(file, kMagicAt, "ustar")) return true;
  if (file.size() < kHeader) return false;
  const std::string_view digits = trim(file.substr(kSumAt, kSumSize));
  unsigned stated = 0;
  if (std::from_chars(digits.data(), digits.data() + digits.size(), stated, 8).ec != std::errc())
    return false;
  unsigned sum = 0;
  for (std::size_t at = 0; at < kHeader; ++at)
    sum += static_cast<unsigned char>(at >= kSumAt && at < kSumAt + kSumSize ? ' ' : file[at]);
  return sum == stated;
}

/// The binary format has two bytes of magic, in either order, so the first name must be in place too.
bool is_cpio(Bytes file) {
  constexpr std::size_t kNameSizeAt = 20, kNameAt = 26;
  if (starts_with_any(file, {"070701", "070702", "070707"})) return true;
  if (file.size() <= kNameAt || !starts_with_any(file, {"\xc7\x71", "\x71\xc7"})) return false;
  std::uint64_t size = u16_at(file, kNameSizeAt);
  if (file[0] == '\x71') size = size >> 8U | (size & 0xffU) << 8U;
  return size > 1 && file.substr(kNameAt, size).find('\0') == size - 1;
}

/// No magic either: the coder's properties, the sizes of the dictionary and of the content, and a zero.
bool is_lzma(Bytes file) {
  constexpr std::uint64_t kUsualProperties = 0x5d, kLastProperties = 224, kLargestSize = 1ULL << 38U;
  const std::uint64_t properties = number_at<std::uint8_t>(file, 0);
  const std::uint64_t dictionary = u32_at(file, 1);
  const std::uint64_t size = u64_at(file, 5);
  if (properties > kLastProperties || dictionary < 4096 || !has_at(file, 13, "\0"sv)) return false;
  if (size == UINT64_MAX) return properties == kUsualProperties || std::popcount(dictionary) <= 2;
  // An array of small numbers can pass for the rest, but it goes on with zeros.
  return std::popcount(dictionary) <= 2 && size > 0 && size < kLargestSize && properties > 1 &&
         file.size() > 17 && !contains(file.substr(14, 3), '\0');
}

bool is_compressed(Bytes file) {
  const bool is_bzip2 = file.starts_with("BZh") && (has_at(file, 4, "1AY&SY") || has_at(file, 4, "\27rE8P"));
  // gzip, xz, Zstandard, LZ4 and its legacy format
  return starts_with_any(file, {"\x1f\x8b\x08", "\3757zXZ", "\x28\xb5\x2f\xfd", "\x04\x22\x4d\x18",
                                "\x02\x21\x4c\x18"}) ||
         is_bzip2 || is_skippable_frame(file) || is_lzma(file);
}

constexpr Bytes kZipEnd = "PK\5\6";
constexpr std::size_t kZipEndSize = 22;

/// The zip file whose end record is at `end`, unless those bytes only look like one.
std::optional<Zip> zip_ending_at(Bytes file, std::size_t end) {
  constexpr std::size_t kZip64Records = 56 + 20, kEntrySize = 46;
  const bool is_zip64 = end >= kZip64Records && has_at(file, end - kZip64Records, "PK\6\6");
  const std::size_t directory_end = is_zip64 ? end - kZip64Records : end;
  const std::uint64_t size = is_zip64 ? u64_at(file, directory_end + 40) : u32_at(file, end + 12);
  const std::uint64_t offset = is_zip64 ? u64_at(file, directory_end + 48) : u32_at(file, end + 16);
  if (end == 0 && size == 0) return Zip();
  if (size > directory_end || offset > directory_end - size || !has_at(file, directory_end - size, "PK\1\2"))
    return std::nullopt;

  // Some tools count the offsets from the start of the prefix, and others from its end.
  const std::size_t origin = directory_end - size - offset;
  std::uint64_t first_member = offset;
  for (std::size_t at = directory_end - size; at + kEntrySize <= directory_end;
       at += kEntrySize + u16_at(file, at + 28) + u16_at(file, at + 30) + u16_at(file, at + 32))
    first_member = std::min(first_member, u32_at(file, at + 42));
  const Bytes prefix = file.substr(0, origin + first_member);
  const bool is_marker = prefix == "PK\7\10" || prefix == "PK00";  // of a split archive that needed one part
  return Zip{is_marker ? Bytes() : prefix, file.substr(origin, end + kZipEndSize - origin)};
}

std::uint64_t end_of_elf(Bytes file, const Elf& elf) {
  std::uint64_t end = elf.header.e_shoff + (elf.sections.size() + 1) * sizeof(Elf64_Shdr);
  end = std::max(end, elf.header.e_phoff + std::uint64_t{elf.header.e_phnum} * elf.header.e_phentsize);
  for (const ElfSection& section : elf.sections) {
    if (!section.content.empty())
      end = std::max<std::uint64_t>(end, section.content.data() - file.data() + section.content.size());
  }
  return end;
}

std::uint64_t end_of_windows_program(Bytes file) {
  constexpr std::size_t kFileHeader = 24, kSectionHeader = 40;
  const std::uint64_t header = u32_at(file, 0x3c);
  if (!has_at(file, header, "PE\0\0"sv)) return file.size();
  std::uint64_t at = header + kFileHeader + u16_at(file, header + 20);
  std::uint64_t end = at;
  for (std::uint64_t left = u16_at(file, header + 6); left > 0 && at < file.size(); --left) {
    end = std::max(end, u32_at(file, at + 16) + u32_at(file, at + 20));
    at += kSectionHeader;
  }
  return end;
}

}  // namespace

bool is_rpm(Bytes file) { return file.starts_with("\xed\xab\xee\xdb"); }

bool is_stream_archive(Bytes file) {
  return is_rpm(file) || is_tar(file) || is_cpio(file) || is_compressed(file);
}

bool is_foreign_archive(Bytes file) {
  const bool is_compress =
      file.starts_with("\x1f\x9d") && file.size() > 2 && file[2] >= '\x89' && file[2] <= '\x90';
  const bool is_iso = has_at(file, 0x8000, "\1CD001") || has_at(file, 0x8000, "\0CD001"sv);
  // 7-Zip, RAR, cabinet, WIM, xar, SquashFS, QCOW, lzip, lzop, lrzip, bzip3, ZPAQ, Snappy
  return is_compress || is_iso ||
         starts_with_any(file, {"7z\xbc\xaf", "Rar!\x1a", "MSCF\0"sv, "MSWIM\0"sv, "xar!", "hsqs", "QFI\xfb",
                                "LZIP", "\x89LZO", "LRZI\0"sv, "BZ3v1", "7kSt\xa0", "\xff\6\0\0sNaPpY"sv});
}

bool starts_as_zip(Bytes file) { return starts_with_any(file, {"PK\3\4", "PK\7\10", "PK00PK"}); }

bool starts_as_archive(Bytes file) {
  return starts_as_zip(file) || is_stream_archive(file) || is_foreign_archive(file);
}

Bytes after_skippable_frames(Bytes file) {
  while (is_skippable_frame(file))
    file.remove_prefix(slice(file, 0, 8 + u32_at(file, 4), "a skippable frame").size());
  return file;
}

std::optional<Zip> find_zip(Bytes file) {
  constexpr std::size_t kLongestEnd = kZipEndSize + UINT16_MAX;  // with its comment
  const std::size_t tail_at = file.size() - std::min(file.size(), kLongestEnd);
  Bytes tail = file.substr(tail_at);
  for (std::size_t at = 0; (at = tail.rfind(kZipEnd)) != Bytes::npos; tail = tail.substr(0, at)) {
    if (tail_at + at + kZipEndSize > file.size()) continue;
    if (const auto zip = zip_ending_at(file, tail_at + at)) return zip;
  }
  return std::nullopt;
}

bool program_has_payload(Bytes file, std::size_t size) {
  constexpr std::size_t kLongestPreamble = 256;  // an installer's own header or settings
  constexpr Bytes kPyInstaller = "MEI\14\13\12\13\16";
  std::uint64_t end = file.starts_with("MZ") ? end_of_windows_program(file) : size;
  if (is_elf(file)) {
    const Elf elf = read_elf(file);
    if (has_substring(elf.section("pydata").content, kPyInstaller)) return true;
    if (!elf.sections.empty()) end = end_of_elf(file, elf);
  }
  const Bytes whole = file.substr(0, size);
  const Bytes rest = whole.substr(std::min(whole.find_first_not_of('\0', end), whole.size()));
  for (std::size_t at = 0; at < std::min(rest.size(), kLongestPreamble); ++at) {
    if (starts_as_archive(rest.substr(at))) return true;
  }
  return has_substring(rest, kPyInstaller);
}

bool script_has_payload(Bytes script) {
  // gzip, bzip2, xz, Zstandard and zip in Base64, and anything from uuencode
  constexpr Bytes kEncoded[] = {"\nH4sI",  "\nQlpo",    "\n/Td6WFo", "\nKLUv/",
                                "\nUEsDB", "\nbegin 6", "\nbegin 7", "\nbegin-base64 "};
  return has_substring(script, "\0"sv) || has_substring(script, "generated using Makeself") ||
         std::ranges::any_of(kEncoded, [script](Bytes start) { return has_substring(script, start); });
}

}  // namespace shim::object
