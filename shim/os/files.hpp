#pragma once

#include <filesystem>
#include <utility>

#include "base/byte_size.hpp"
#include "base/path.hpp"
#include "base/text.hpp"

namespace shim::os {

/// Owns a file descriptor; -1 stands for none.
class Descriptor {
 public:
  explicit Descriptor(int fd = -1) : fd_(fd) {}
  Descriptor(Descriptor&& other) noexcept : fd_(other.release()) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(fd_, other.fd_);
    return *this;
  }
  ~Descriptor();

  int get() const { return fd_; }
  int release() { return std::exchange(fd_, -1); }
  explicit operator bool() const { return fd_ >= 0; }

 private:
  int fd_;
};

/// Takes `fd`, and moves it if it has the number of a closed stdin, stdout or stderr.
Descriptor above_standard_streams(int fd);

/// At most the first `limit` bytes of a file. On failure, errno says why.
std::optional<std::string> read_file(const fs::path& path, ByteSize limit = mebibytes(64));
bool write_all(int fd, std::string_view text);
inline constexpr fs::perms kPublic{0644};
inline constexpr fs::perms kPrivate{0600};
/// Readers see the old content or the new, never a part. On failure, errno says why.
bool write_atomically(const fs::path& path, std::string_view content, fs::perms most = kPublic);
/// Leaves a file that has the content alone, so that nothing is rebuilt for it. Throws an Error.
void write_if_different(const fs::path& path, const std::string& content, fs::perms most = kPublic);
/// One write, so that the lines of concurrent callers do not mix.
bool append_to_file(const fs::path& path, std::string_view text);

/// Changes whenever the file that `path` leads to is modified, replaced or removed.
std::string file_stamp(const fs::path& path);

// These follow links, and answer false where they cannot look.
bool path_exists(const fs::path& path);
bool is_folder(const fs::path& path);
bool is_plain_file(const fs::path& path);
bool is_program(const fs::path& path);

/// Whether any user could open it for reading.
bool is_public(const fs::path& file);

/// Absolute and free of links, as far as the path exists.
fs::path real_path(const fs::path& path);
/// The path itself, or the first one above it that exists.
fs::path nearest_existing(fs::path path);
/// In no order; none if it cannot be read.
Strings names_in(const fs::path& directory);
/// The entries of a directory in order of name; none if it cannot be read.
std::vector<fs::path> list_directory(const fs::path& directory);

/// A file's bytes in memory. Only the pages that are looked at get read, a tiny share of a large library.
class MappedFile {
 public:
  /// Both throw an Error with the reason, but not the name, unless it is a readable regular file.
  explicit MappedFile(const fs::path& path);
  explicit MappedFile(const Descriptor& file);
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;
  ~MappedFile();

  std::string_view bytes() const { return {static_cast<const char*>(start_), size_}; }

 private:
  void* start_ = nullptr;
  std::size_t size_ = 0;
};

}  // namespace shim::os
