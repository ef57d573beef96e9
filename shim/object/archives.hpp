#pragma once

#include <memory>
#include <vector>

#include "base/byte_size.hpp"
#include "object/archive_formats.hpp"

struct archive;

// Files that hold files. Everything here throws an Error where one is damaged or truncated.

namespace shim::object {

struct LibraryMember {
  std::string_view name;
  /// None in a thin archive, where the name is a path from the archive's directory.
  std::optional<Bytes> content;
};

/// Whether this starts an `ar` archive: a static library or a Debian package.
bool is_ar(Bytes start);
bool is_deb(Bytes start);

/// Views of its members, be it in the GNU, thin or BSD format. libarchive reads no thin ones, and would copy.
std::vector<LibraryMember> read_ar(Bytes file);
/// The tar file that a Debian package installs.
Bytes deb_payload(Bytes file);

/// For each archive, together with those inside it. The largest wheels unpack to about 3 GiB.
struct ArchiveLimits {
  ByteSize unpacked = mebibytes(32 << 10);
  std::uint64_t members = 1'000'000;
  int depth = 5;
};

/// What is left of the limits. Each function throws an Error past one.
class UnpackingBudget {
 public:
  explicit UnpackingBudget(const ArchiveLimits& limits) : limits_(limits) {}

  void check_depth(int depth) const;
  void spend(std::uint64_t members, std::uint64_t bytes);

 private:
  ArchiveLimits limits_;
  std::uint64_t members_ = 0;
  std::uint64_t bytes_ = 0;
};

/// Goes through the plain files in an archive.
class ArchiveReader {
 public:
  /// A zip file is charged to the budget at once, from its directory.
  ArchiveReader(const Zip& zip, UnpackingBudget& budget);
  /// For a file that `is_stream_archive`, which is charged as it is read.
  ArchiveReader(Bytes file, UnpackingBudget& budget);

  /// Moves on to the next member, if there is one, and returns its path. The path is empty for the content
  /// of a compressed file that is no archive.
  std::optional<std::string> next();
  /// The next piece of the current member, valid until the next call; empty at its end.
  Bytes read(std::size_t most);

 private:
  using Handle = std::unique_ptr<archive, int (*)(archive*)>;

  /// The content of a file that may be compressed, as libarchive's callback sees it.
  struct Stream {
    Bytes file;
    Handle decompressor;
    std::string buffer;
    std::int64_t size = 0;        ///< of what was read so far
    std::int64_t padding_at = 0;  ///< where only zeros follow, so far

    /// Fills the buffer, and returns the count of bytes: 0 at the end, and less on an error.
    std::int64_t advance();
  };

  static Handle new_handle();
  static Handle open_zip(Bytes file);
  void open_stream(Bytes file);
  bool is_single_file() const;
  void check_end();

  UnpackingBudget& budget_;
  bool is_rpm_ = false;
  std::unique_ptr<Stream> stream_;  ///< none for a zip file
  Handle members_;
  std::uint64_t bytes_left_ = 0;  ///< of the current member's declared size
  bool is_broken_ = false;
  std::string buffer_;
};

}  // namespace shim::object
