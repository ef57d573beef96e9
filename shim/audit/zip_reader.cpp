#include "audit/zip_reader.hpp"

#include <minizip/unzip.h>

#include <climits>
#include <utility>

namespace shim {
namespace {

constexpr uLong kEncrypted = 1;  // a flag
constexpr uLong kStored = 0;     // a compression method

/// Lets minizip read from memory, so that a wheel inside a zip file needs no name.
unzFile open_in_memory(ZipReader::Cursor& source) {
  using Cursor = ZipReader::Cursor;
  zlib_filefunc64_def io{};
  io.opaque = &source;
  io.zopen64_file = [](void* opaque, const void*, int) { return opaque; };
  io.zclose_file = [](void*, void*) { return 0; };
  io.zerror_file = [](void*, void*) { return 0; };
  io.ztell64_file = [](void* opaque, void*) -> ZPOS64_T { return static_cast<Cursor*>(opaque)->at; };
  io.zread_file = [](void* opaque, void*, void* buffer, uLong size) -> uLong {
    Cursor& cursor = *static_cast<Cursor*>(opaque);
    const std::size_t count = cursor.file.copy(static_cast<char*>(buffer), size, cursor.at);
    cursor.at += count;
    return count;
  };
  io.zseek64_file = [](void* opaque, void*, ZPOS64_T offset, int origin) -> long {
    Cursor& cursor = *static_cast<Cursor*>(opaque);
    if (origin == ZLIB_FILEFUNC_SEEK_CUR) offset += cursor.at;
    if (origin == ZLIB_FILEFUNC_SEEK_END) offset += cursor.file.size();
    if (offset > cursor.file.size()) return -1;
    cursor.at = offset;
    return 0;
  };
  return unzOpen2_64("", &io);
}

void check_directory(bool is_sound) {
  if (!is_sound) throw Error("truncated or damaged: the zip file's directory cannot be read");
}

}  // namespace

bool is_zip(Bytes start) { return start.starts_with("PK\3\4"); }

ZipReader::ZipReader(Bytes file) : cursor_{file}, zip_(open_in_memory(cursor_), unzClose) {
  unz_global_info64 info{};
  check_directory(zip_ && unzGetGlobalInfo64(zip_.get(), &info) == UNZ_OK);
  member_count_ = info.number_entry;
}

std::optional<ZipReader::Member> ZipReader::next() {
  if (std::exchange(is_open_, false)) unzCloseCurrentFile(zip_.get());
  if (members_seen_ == member_count_) return std::nullopt;
  check_directory((members_seen_++ == 0 ? unzGoToFirstFile(zip_.get()) : unzGoToNextFile(zip_.get())) ==
                  UNZ_OK);
  unz_file_info64 info{};
  char name[PATH_MAX] = {};
  check_directory(unzGetCurrentFileInfo64(zip_.get(), &info, name, sizeof name - 1, nullptr, 0, nullptr, 0) ==
                  UNZ_OK);
  bytes_left_ = info.uncompressed_size;
  is_supported_ = (info.flag & kEncrypted) == 0 &&
                  (info.compression_method == Z_DEFLATED || info.compression_method == kStored);
  return Member{name, {info.uncompressed_size}};
}

Bytes ZipReader::read(std::size_t most) {
  if (bytes_left_ == 0) return {};
  if (!is_supported_)
    throw Error(
        "it is encrypted, or compressed by another method than deflate; unpack it and audit the files");
  is_open_ = is_open_ || unzOpenCurrentFile(zip_.get()) == UNZ_OK;
  buffer_.resize(std::min<std::uint64_t>(most, bytes_left_));
  const int count =
      is_open_ ? unzReadCurrentFile(zip_.get(), buffer_.data(), static_cast<unsigned>(buffer_.size())) : 0;
  if (count <= 0) throw Error("truncated or damaged: it cannot be unpacked");
  bytes_left_ -= static_cast<std::uint64_t>(count);
  if (bytes_left_ == 0) {
    is_open_ = false;
    if (unzCloseCurrentFile(zip_.get()) != UNZ_OK) throw Error("damaged: its checksum is wrong");
  }
  return {buffer_.data(), static_cast<std::size_t>(count)};
}

}  // namespace shim
