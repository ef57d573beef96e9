#include "os/files.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <memory>

#include "base/error.hpp"
#include "base/text.hpp"

namespace shim::os {
namespace {

mode_t file_type(const fs::path& path) {
  struct stat status {};
  return stat(path.c_str(), &status) == 0 ? status.st_mode & S_IFMT : 0;
}

}  // namespace

Descriptor::~Descriptor() {
  const int reason = errno;
  if (fd_ >= 0) close(fd_);
  errno = reason;
}

Descriptor above_standard_streams(int fd) {
  Descriptor given(fd);
  return fd < 0 || fd > STDERR_FILENO ? std::move(given)
                                      : Descriptor(fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1));
}

std::optional<std::string> read_file(const fs::path& path, ByteSize limit) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file) return std::nullopt;
  std::string content;
  char block[32768];
  while (content.size() < limit.bytes) {
    const auto wanted = std::min<std::size_t>(sizeof block, limit.bytes - content.size());
    const ssize_t count = TEMP_FAILURE_RETRY(read(file.get(), block, wanted));
    if (count < 0) return std::nullopt;
    if (count == 0) break;
    content.append(block, static_cast<std::size_t>(count));
  }
  return content;
}

bool write_all(int fd, std::string_view text) {
  while (!text.empty()) {
    const ssize_t count = TEMP_FAILURE_RETRY(write(fd, text.data(), text.size()));
    if (count <= 0) return false;
    text.remove_prefix(static_cast<std::size_t>(count));
  }
  return true;
}

bool write_atomically(const fs::path& path, std::string_view content, fs::perms most) {
  const mode_t mask = umask(0);
  umask(mask);
  std::string draft = cat(path, ".XXXXXX");
  const Descriptor file(mkostemp(draft.data(), O_CLOEXEC));
  if (!file) return false;
  if (fchmod(file.get(), static_cast<mode_t>(most) & ~mask) == 0 && write_all(file.get(), content) &&
      std::rename(draft.c_str(), path.c_str()) == 0) {
    return true;
  }
  const int reason = errno;
  unlink(draft.c_str());
  errno = reason;
  return false;
}

void write_if_different(const fs::path& path, const std::string& content, fs::perms most) {
  if (most == kPrivate) chmod(path.c_str(), static_cast<mode_t>(most));
  if (read_file(path) != content && !write_atomically(path, content, most)) {
    throw Error(cat("cannot write ", path, ": ", std::strerror(errno)));
  }
}

bool append_to_file(const fs::path& path, std::string_view text) {
  const Descriptor file(open(path.c_str(), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666));
  return file && write_all(file.get(), text);
}

std::string file_stamp(const fs::path& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) return "absent";
  // Installers preserve the modification time; nothing preserves the change time.
  return cat(status.st_ino, ':', status.st_size, ':', status.st_mtim.tv_sec, ':', status.st_ctim.tv_sec, '.',
             status.st_ctim.tv_nsec);
}

bool path_exists(const fs::path& path) { return file_type(path) != 0; }
bool is_folder(const fs::path& path) { return file_type(path) == S_IFDIR; }
bool is_plain_file(const fs::path& path) { return file_type(path) == S_IFREG; }
bool is_program(const fs::path& path) { return is_plain_file(path) && access(path.c_str(), X_OK) == 0; }

bool is_public(const fs::path& file) {
  mode_t needed = S_IROTH;
  for (fs::path path = real_path(file); path.has_relative_path();
       path = path.parent_path(), needed = S_IXOTH) {
    struct stat status {};
    if (stat(path.c_str(), &status) != 0 || (status.st_mode & needed) == 0) return false;
  }
  return true;
}

fs::path real_path(const fs::path& path) {
  // fs::canonical would look at each part of the working directory too.
  if (char real[PATH_MAX]; realpath(path.c_str(), real) != nullptr) return real;
  std::error_code error;
  const fs::path real = fs::weakly_canonical(fs::absolute(path, error), error);
  return error ? path : real;
}

fs::path nearest_existing(fs::path path) {
  while (path.has_relative_path() && !path_exists(path)) path = path.parent_path();
  return path;
}

// O_NONBLOCK, or a FIFO would wait for a writer.
MappedFile::MappedFile(const fs::path& path)
    : MappedFile(Descriptor(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK))) {}

MappedFile::MappedFile(const Descriptor& file) {
  struct stat status {};
  if (!file || fstat(file.get(), &status) != 0) throw Error(std::strerror(errno));
  if (!S_ISREG(status.st_mode)) throw Error("not a regular file");
  size_ = static_cast<std::size_t>(status.st_size);
  if (size_ == 0) return;
  start_ = mmap(nullptr, size_, PROT_READ, MAP_PRIVATE, file.get(), 0);
  if (start_ == MAP_FAILED) throw Error(std::strerror(errno));
}

MappedFile::~MappedFile() {
  if (start_ != nullptr) munmap(start_, size_);
}

Strings names_in(const fs::path& directory) {
  Strings names;
  const std::unique_ptr<DIR, int (*)(DIR*)> stream(opendir(directory.c_str()), closedir);
  while (const dirent* entry = stream ? readdir(stream.get()) : nullptr) {
    if (const std::string_view name = entry->d_name; name != "." && name != "..") names.emplace_back(name);
  }
  return names;
}

std::vector<fs::path> list_directory(const fs::path& directory) {
  Strings names = names_in(directory);
  std::ranges::sort(names);
  std::vector<fs::path> entries;
  for (const std::string& name : names) entries.push_back(directory / name);
  return entries;
}

}  // namespace shim::os
