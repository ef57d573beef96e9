#include "object/hip_bundle.hpp"

#include <zlib.h>
#include <zstd.h>

#include <memory>
#include <set>

#include "base/error.hpp"
#include "base/text.hpp"
#include "object/elf.hpp"

// Clang's manual for its offload bundler describes the layout.

namespace shim::object {
namespace {

constexpr std::string_view kBundleMagic = "__CLANG_OFFLOAD_BUNDLE__";
constexpr std::string_view kCompressedMagic = "CCOB";
/// Room for some 200 targets.
constexpr std::size_t kLargestTable = 16 << 10;

struct BundleEntry {
  std::uint64_t offset;
  std::uint64_t size;
  std::uint64_t id_size;
};

struct CompressedHeader {
  static constexpr std::uint16_t kZlib = 0, kZstd = 1;

  std::uint32_t magic;
  std::uint16_t version;
  std::uint16_t method;
};

/// The start of what a compressed stream holds, and how long the stream is.
struct Unpacked {
  std::string start = std::string(kLargestTable, '\0');
  std::size_t packed_size = 0;
};

/// An ID reads hipv4-amdgcn-amd-amdhsa--gfx90a:xnack+, or with one dash less.
void add_target(std::set<Gfx>& targets, std::string_view id) {
  if (id.starts_with("host-")) return;
  const std::string_view name = text_after(id, "-amd-amdhsa-", "");
  const auto gfx = parse_gfx(name.substr(name.starts_with('-') ? 1 : 0));
  if (!gfx || !id.starts_with("hip"))
    throw Error("it has code in Clang's offloading format that is not HIP's, or for an unknown kind of GPU");
  targets.insert(*gfx);
}

void add_bundle(HipBundles& bundles, const std::set<Gfx>& targets) {
  if (!targets.empty()) bundles.push_back({{targets.begin(), targets.end()}});
}

/// `start` is that of `size` bytes. Returns how many of those the bundle takes.
std::uint64_t read_bundle(Bytes start, std::uint64_t size, HipBundles& bundles) {
  if (!start.starts_with(kBundleMagic)) throw Error("damaged: the HIP code is not a bundle");
  const Bytes table = start.substr(0, kLargestTable);
  constexpr const char* kWhat = "the table of a HIP bundle, which may take 16 KiB,";
  std::uint64_t at = kBundleMagic.size() + sizeof at;
  std::uint64_t end = 0;
  std::set<Gfx> targets;
  for (auto left = read_record<std::uint64_t>(table, kBundleMagic.size(), kWhat); left > 0; --left) {
    const auto entry = read_record<BundleEntry>(table, at, kWhat);
    const Bytes id = slice(table, at + sizeof entry, entry.id_size, kWhat);
    if (entry.offset > size || entry.size > size - entry.offset)
      throw Error("truncated or damaged: the code of a HIP bundle is cut short");
    if (entry.size > 0) add_target(targets, id);
    at += sizeof entry + id.size();
    end = std::max(end, entry.offset + entry.size);
  }
  add_bundle(bundles, targets);
  return std::max(at, end);
}

std::optional<Unpacked> unpack_zstd(Bytes stream) {
  Unpacked unpacked;
  unpacked.packed_size = ZSTD_findFrameCompressedSize(stream.data(), stream.size());
  if (ZSTD_isError(unpacked.packed_size) != 0) return std::nullopt;
  const std::unique_ptr<ZSTD_DCtx, std::size_t (*)(ZSTD_DCtx*)> context(ZSTD_createDCtx(), ZSTD_freeDCtx);
  ZSTD_inBuffer in{stream.data(), unpacked.packed_size, 0};
  ZSTD_outBuffer out{unpacked.start.data(), unpacked.start.size(), 0};
  if (!context || ZSTD_isError(ZSTD_decompressStream(context.get(), &out, &in)) != 0) return std::nullopt;
  unpacked.start.resize(out.pos);
  return unpacked;
}

/// Only its end tells how long such a stream is. It holds at most 1,032 times its own size.
std::optional<Unpacked> unpack_zlib(Bytes stream) {
  z_stream state{};
  if (inflateInit(&state) != Z_OK) return std::nullopt;
  state.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(stream.data()));
  state.avail_in = static_cast<uInt>(std::min<std::size_t>(stream.size(), UINT32_MAX));
  Unpacked unpacked;
  std::string rest = unpacked.start;
  int status = Z_OK;
  for (std::string* buffer = &unpacked.start; status == Z_OK; buffer = &rest) {
    state.next_out = reinterpret_cast<Bytef*>(buffer->data());
    state.avail_out = kLargestTable;
    status = inflate(&state, Z_NO_FLUSH);
  }
  inflateEnd(&state);
  unpacked.start.resize(std::min<std::size_t>(state.total_out, kLargestTable));
  unpacked.packed_size = state.total_in;
  return status == Z_STREAM_END ? std::optional(std::move(unpacked)) : std::nullopt;
}

/// Returns how many bytes it takes.
std::uint64_t read_compressed_bundle(Bytes start, HipBundles& bundles) {
  constexpr const char* kWhat = "a compressed HIP bundle";
  const auto [magic, version, method] = read_record<CompressedHeader>(start, 0, kWhat);
  if (version < 1 || version > 3 || method > CompressedHeader::kZstd)
    throw Error(
        cat("compressed HIP bundles of version ", version, " and method ", method, " are not supported"));
  // Then come the packed size (from version 2), the whole size and a hash.
  const std::size_t width = version == 3 ? 8 : 4;
  const std::size_t size_at = sizeof(CompressedHeader) + (version == 1 ? 0 : width);
  const std::size_t stream_at = size_at + width + sizeof(std::uint64_t);
  std::uint64_t size = 0;
  std::memcpy(&size, slice(start, size_at, stream_at - size_at, kWhat).data(), width);
  const auto unpacked =
      (method == CompressedHeader::kZlib ? unpack_zlib : unpack_zstd)(start.substr(stream_at));
  if (!unpacked) throw Error(cat("truncated or damaged: ", kWhat, " does not unpack"));
  read_bundle(unpacked->start, size, bundles);
  return stream_at + unpacked->packed_size;
}

void read_bundles(Bytes bytes, HipBundles& bundles) {
  // Linkers pad between them with zeros.
  for (std::size_t at = 0; (at = bytes.find_first_not_of('\0', at)) != Bytes::npos;) {
    const Bytes rest = bytes.substr(at);
    at += rest.starts_with(kCompressedMagic) ? read_compressed_bundle(rest, bundles)
                                             : read_bundle(rest, rest.size(), bundles);
  }
}

/// It is a string of MessagePack in the note, whose length stands before it.
std::string target_of_code_object(const Elf& elf) {
  const Bytes note = elf.section(".note").content;
  const std::size_t at = note.find("amdgcn-amd-amdhsa-", 1);
  if (at == Bytes::npos)
    throw Error("it is a code object for AMD's GPUs that names no target; audit its bundle");
  constexpr unsigned kShortString = 0xa0;
  return cat("hip-", note.substr(at, static_cast<unsigned char>(note[at - 1]) % kShortString));
}

}  // namespace

bool is_offload_bundle(Bytes start) {
  return start.starts_with(kBundleMagic) || start.starts_with(kCompressedMagic);
}

HipBundles read_hip_bundles(Bytes file) {
  HipBundles bundles;
  if (is_offload_bundle(file)) read_bundles(file, bundles);
  if (!is_elf(file)) return bundles;
  const Elf elf = read_elf(file);
  std::set<Gfx> loose;  // an object of -fgpu-rdc has a section for each
  if (elf.header.e_machine == EM_AMDGPU) add_target(loose, target_of_code_object(elf));
  bool has_section = false;
  for (const ElfSection& section : elf.sections) {
    has_section |= section.name == ".hip_fatbin";
    if (section.name == ".hip_fatbin") read_bundles(section.content, bundles);
    if (section.name.starts_with(kBundleMagic) && !section.content.empty())
      add_target(loose, section.name.substr(kBundleMagic.size()));
  }
  if (!has_section && loose.empty() && !elf.section(".hipFatBinSegment").content.empty())
    throw Error("it registers HIP code, but the section .hip_fatbin is gone or has another name");
  add_bundle(bundles, loose);
  return bundles;
}

}  // namespace shim::object
