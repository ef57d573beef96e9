#include "audit/fat_binary.hpp"

#include <set>

#include "audit/cubin.hpp"

// NVIDIA does not publish this layout. The end-to-end tests hold it against cuobjdump.

namespace shim {
namespace {

struct FatHeader {
  std::uint32_t magic;
  std::uint16_t version;
  std::uint16_t header_size;
  std::uint64_t body_size;
};

struct FatEntry {
  static constexpr std::uint16_t kPtx = 1, kCubin = 2, kLto = 8;
  static constexpr std::uint64_t kSpecific = 1U << 20U, kFamily = 1U << 21U;

  std::uint16_t kind;
  std::uint16_t version;
  std::uint32_t header_size;
  std::uint64_t payload_size;
  std::uint32_t compressed_size;
  std::uint32_t options_offset;
  std::uint16_t minor_version;  // of a cubin: its ABI
  std::uint16_t major_version;
  std::uint32_t gpu;
  std::uint32_t name_offset;
  std::uint32_t name_size;
  std::uint64_t flags;
  std::uint64_t reserved;
  std::uint64_t uncompressed_size;
};

/// None for the kinds of entry that hold no code.
std::optional<Image> entry_image(const FatEntry& entry) {
  if (entry.kind != FatEntry::kPtx && entry.kind != FatEntry::kCubin && entry.kind != FatEntry::kLto)
    return std::nullopt;
  const Code code = entry.kind == FatEntry::kPtx   ? Code::ptx
                    : entry.kind == FatEntry::kLto ? Code::lto
                                                   : Code::cubin;
  const char* suffix = (entry.flags & FatEntry::kSpecific) != 0 ? "a"
                       : (entry.flags & FatEntry::kFamily) != 0 ? "f"
                                                                : "";
  const auto arch = parse_arch(cat(entry.gpu, suffix));
  if (!arch) throw Error("damaged: an image in a fat binary names no GPU");
  return Image{code, *arch};
}

bool is_empty_entry(const FatEntry& entry, Bytes payload, FatBinary::Stage stage) {
  if (entry.compressed_size == 0) return is_elf(payload) && is_empty_cubin(read_elf(payload));
  // The size tells. Empty cubins measure up to 960 bytes in ABI 7 and 2256 in ABI 8; with the smallest
  // kernel, from 1576 and 2856. Relocatable code may hold a lone function, which is smaller still.
  return stage != FatBinary::Stage::relocatable &&
         entry.uncompressed_size < (entry.minor_version < 8 ? 1280U : 2560U);
}

/// The images of one fat binary; none if they hold nothing to run.
Images read_entries(Bytes body, FatBinary::Stage stage) {
  std::set<Image> images;
  bool has_content = false;
  Gpu newest_cubin;
  while (!body.empty()) {
    const auto entry = read_record<FatEntry>(body, 0, "an image's header");
    if (entry.header_size < sizeof entry) throw Error("damaged: an image's header is too small");
    const Bytes payload = slice(body, entry.header_size, entry.payload_size, "an image");
    body.remove_prefix(entry.header_size + payload.size());
    const auto image = entry_image(entry);
    if (!image) continue;
    images.insert(*image);
    if (image->code != Code::cubin) continue;
    newest_cubin = std::max(newest_cubin, image->arch.gpu);
    has_content = has_content || !is_empty_entry(entry, payload, stage);
  }
  // PTX is as empty as the cubins made from the same source, unless it is for a later GPU than any of them.
  has_content =
      has_content || std::ranges::any_of(images, [&](Image image) { return image.arch.gpu > newest_cubin; });
  return has_content ? Images(images.begin(), images.end()) : Images();
}

}  // namespace

bool is_fat_binary(Bytes start) { return start.starts_with("\x50\xed\x55\xba"); }

FatBinaries read_fat_binaries(Bytes bytes, FatBinary::Stage stage) {
  FatBinaries found;
  // Linkers pad between them with zeros.
  for (std::size_t at = 0; (at = bytes.find_first_not_of('\0', at)) != Bytes::npos;) {
    const Bytes rest = bytes.substr(at);
    const auto header = read_record<FatHeader>(rest, 0, "a fat binary's header");
    if (!is_fat_binary(rest) || header.header_size < sizeof header)
      throw Error("damaged: the device code is not a fat binary");
    if (header.version != 1)
      throw Error(cat("fat binaries of version ", header.version, " are not supported"));
    const Bytes body = slice(rest, header.header_size, header.body_size, "a fat binary");
    if (Images images = read_entries(body, stage); !images.empty())
      found.push_back({std::move(images), stage, at});
    at += header.header_size + body.size();
  }
  return found;
}

}  // namespace shim
