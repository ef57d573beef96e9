#include "object/fat_binary.hpp"

#include <lz4.h>
#include <zstd.h>

#include <set>

#include "base/error.hpp"
#include "base/text.hpp"
#include "object/images.hpp"

// NVIDIA does not publish this layout. The end-to-end tests hold it against cuobjdump.

namespace shim::object {
namespace {

struct FatHeader {
  std::uint32_t magic;
  std::uint16_t version;
  std::uint16_t header_size;
  std::uint64_t body_size;
};

struct FatEntry {
  static constexpr std::uint16_t kPtx = 1, kCubin = 2, kLto = 8, kIndex = 0x20, kTileIr = 0x80,
                                 kGroup = 0x100;
  static constexpr std::uint64_t kLz4 = 1U << 13U, kZstd = 1U << 15U;
  static constexpr std::uint64_t kSpecific = 1U << 20U, kFamily = 1U << 21U;

  std::uint16_t kind;
  std::uint16_t version;
  std::uint32_t payload_offset;  // from the entry's start; in a group, within the group's payload
  std::uint64_t payload_size;
  std::uint32_t compressed_size;
  std::uint32_t options_offset;
  std::uint16_t minor_version;
  std::uint16_t major_version;
  std::uint32_t gpu;
  std::uint32_t name_offset;
  std::uint32_t name_size;
  std::uint64_t flags;
  std::uint64_t reserved;
  std::uint64_t uncompressed_size;
};

/// What `options_offset` leads to.
struct FatOptions {
  std::uint32_t offset;
  std::uint32_t size;
};

/// `--concat` compresses several images as one entry. This follows its header, and then come theirs.
struct FatGroup {
  std::uint32_t count;
  std::uint32_t size;  // with the headers
};

/// An image with nothing to run is far smaller, so a larger one need not be unpacked.
constexpr std::uint64_t kLargestEmptyImage = 32 << 10;

/// What the entries of one fat binary add up to.
struct FatContent {
  std::set<Image> images;
  bool has_something_to_run = false;
};

Image entry_image(const FatEntry& entry) {
  const bool needs_jit = entry.kind == FatEntry::kPtx || entry.kind == FatEntry::kTileIr;
  if (!needs_jit && entry.kind != FatEntry::kCubin && entry.kind != FatEntry::kLto)
    throw Error(cat("a fat binary has an entry of kind ", entry.kind, ", which this release cannot read"));
  const char* suffix = (entry.flags & FatEntry::kSpecific) != 0 ? "a"
                       : (entry.flags & FatEntry::kFamily) != 0 ? "f"
                                                                : "";
  const auto arch = parse_arch(cat(entry.gpu, suffix));
  if (!arch) throw Error("damaged: an image in a fat binary names no GPU");
  return {needs_jit ? Code::ptx : entry.kind == FatEntry::kLto ? Code::lto : Code::cubin, *arch};
}

/// None if it is larger than `limit`, or does not unpack; it is then taken to hold code.
std::optional<std::string> unpack_payload(const FatEntry& entry, Bytes payload, std::uint64_t limit) {
  const bool is_compressed = entry.compressed_size != 0;
  if ((is_compressed ? entry.uncompressed_size : payload.size()) > limit) return std::nullopt;
  if (!is_compressed) return std::string(payload);
  const Bytes packed = slice(payload, 0, entry.compressed_size, "an image");
  std::string image(entry.uncompressed_size, '\0');
  std::size_t size = 0;
  if ((entry.flags & FatEntry::kZstd) != 0) {
    size = ZSTD_decompress(image.data(), image.size(), packed.data(), packed.size());
  } else if ((entry.flags & FatEntry::kLz4) != 0) {
    size = static_cast<std::size_t>(LZ4_decompress_safe(
        packed.data(), image.data(), static_cast<int>(packed.size()), static_cast<int>(image.size())));
  }
  return size == image.size() ? std::optional(std::move(image)) : std::nullopt;
}

/// A header in a group does not state its size. It ends with its name or its options, a zero and padding.
std::uint64_t grouped_header_size(const FatEntry& entry, Bytes header) {
  std::uint64_t end = sizeof entry;
  if (entry.name_offset != 0) end = std::max(end, std::uint64_t{entry.name_offset} + entry.name_size + 1);
  if (entry.options_offset != 0) {
    const auto options = read_record<FatOptions>(header, entry.options_offset, "an image's options");
    end = std::max(end, std::uint64_t{options.offset} + options.size + 1);
  }
  return (end + 7) / 8 * 8;
}

std::vector<FatEntry> group_members(Bytes header) {
  const auto group = read_record<FatGroup>(header, sizeof(FatEntry), "a group of images");
  const Bytes table = slice(header, sizeof(FatEntry), group.size, "a group of images");
  std::vector<FatEntry> members;
  std::uint64_t at = sizeof group;
  while (members.size() < group.count) {
    members.push_back(read_record<FatEntry>(table, at, "a group of images"));
    at += grouped_header_size(members.back(), table.substr(at));
  }
  if (at != table.size()) throw Error("damaged: a group of images does not add up");
  return members;
}

void read_entry(const FatEntry& entry, Bytes header, Bytes payload, FatContent& content) {
  const bool is_group = entry.kind == FatEntry::kGroup;
  const std::vector<FatEntry> members = is_group ? group_members(header) : std::vector{entry};
  for (const FatEntry& member : members) content.images.insert(entry_image(member));
  if (content.has_something_to_run) return;

  const auto unpacked = unpack_payload(entry, payload, kLargestEmptyImage * members.size());
  content.has_something_to_run = !unpacked || !std::ranges::all_of(members, [&](const FatEntry& member) {
    return member.payload_size <= kLargestEmptyImage &&
           is_empty_image(is_group ? slice(*unpacked, member.payload_offset, member.payload_size, "an image")
                                   : Bytes(*unpacked));
  });
}

/// `visit` gets the entry, its whole header and its payload.
template <class Visit>
void for_each_entry(Bytes body, Visit visit) {
  while (!body.empty()) {
    const auto entry = read_record<FatEntry>(body, 0, "an image's header");
    if (entry.payload_offset < sizeof entry) throw Error("damaged: an image's header is too small");
    const Bytes payload = slice(body, entry.payload_offset, entry.payload_size, "an image");
    if (entry.kind != FatEntry::kIndex) visit(entry, body.substr(0, entry.payload_offset), payload);
    body.remove_prefix(entry.payload_offset + payload.size());
  }
}

/// `visit` gets the entries of each fat binary, and its offset. Linkers pad between them with zeros.
template <class Visit>
void for_each_body(Bytes bytes, Visit visit) {
  for (std::size_t at = 0; (at = bytes.find_first_not_of('\0', at)) != Bytes::npos;) {
    const Bytes rest = bytes.substr(at);
    const auto header = read_record<FatHeader>(rest, 0, "a fat binary's header");
    if (!is_fat_binary(rest) || header.header_size < sizeof header)
      throw Error("damaged: the device code is not a fat binary");
    if (header.version != 1)
      throw Error(cat("fat binaries of version ", header.version, " are not supported"));
    const Bytes body = slice(rest, header.header_size, header.body_size, "a fat binary");
    visit(body, at);
    at += header.header_size + body.size();
  }
}

/// The images of one fat binary; none if they hold nothing to run.
Images read_entries(Bytes body, FatBinary::Stage stage) {
  // A device link needs an image from each of its inputs, however little is in it.
  FatContent content{{}, stage == FatBinary::Stage::relocatable};
  for_each_entry(body, [&content](const FatEntry& entry, Bytes header, Bytes payload) {
    read_entry(entry, header, payload, content);
  });
  return content.has_something_to_run ? Images(content.images.begin(), content.images.end()) : Images();
}

}  // namespace

bool is_fat_binary(Bytes start) { return start.starts_with("\x50\xed\x55\xba"); }

FatBinaries read_fat_binaries(Bytes bytes, FatBinary::Stage stage) {
  FatBinaries found;
  for_each_body(bytes, [&](Bytes body, std::size_t at) {
    if (Images images = read_entries(body, stage); !images.empty())
      found.push_back({std::move(images), stage, at});
  });
  return found;
}

void for_each_image(Bytes fat_binaries, const std::function<void(Bytes)>& visit) {
  constexpr std::uint64_t kLargestImage = 256 << 20;
  const auto unpack = [&visit](const FatEntry& entry, Bytes header, Bytes payload) {
    const auto unpacked = unpack_payload(entry, payload, kLargestImage);
    if (!unpacked) return;
    if (entry.kind != FatEntry::kGroup) return visit(*unpacked);
    for (const FatEntry& member : group_members(header))
      visit(slice(*unpacked, member.payload_offset, member.payload_size, "an image"));
  };
  for_each_body(fat_binaries, [&unpack](Bytes body, std::size_t /*at*/) { for_each_entry(body, unpack); });
}

}  // namespace shim::object
