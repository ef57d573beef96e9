#include "os/overflow.hpp"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/resource.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "os/environment.hpp"

namespace shim::os {
namespace {

constexpr std::size_t kPieceSize = std::size_t{1} << 20U;

bool is_on_disk(const std::string& directory) {
  struct statfs system {};
  return statfs(directory.c_str(), &system) == 0 && system.f_type != TMPFS_MAGIC && system.f_bavail > 0;
}

Descriptor open_nameless_file() {
  Strings directories = {variable("TMPDIR"), "/tmp", "/var/tmp"};
  std::erase(directories, "");
  std::stable_partition(directories.begin(), directories.end(), is_on_disk);
  for (const std::string& directory : directories) {
    std::string path = directory + "/nvcc-shim-output.XXXXXX";
    if (Descriptor file = above_standard_streams(mkostemp(path.data(), O_CLOEXEC))) {
      unlink(path.c_str());
      return file;
    }
  }
  return Descriptor();
}

/// A write beyond `ulimit -f` would end this process.
bool may_grow_to(std::size_t size) {
  rlimit limit{};
  return getrlimit(RLIMIT_FSIZE, &limit) == 0 && size <= limit.rlim_cur;
}

}  // namespace

void Overflow::append(std::string_view text) {
  while (!text.empty()) {
    if (pieces_.empty() || pieces_.back().size == kPieceSize) pieces_.emplace_back().text.reserve(kPieceSize);
    Piece& piece = pieces_.back();
    const std::string_view part = text.substr(0, kPieceSize - piece.size);
    piece.text += part;
    piece.size += part.size();
    text.remove_prefix(part.size());
    if (piece.size == kPieceSize) move_to_file(piece);
  }
}

void Overflow::move_to_file(Piece& piece) {
  if (!file_) file_ = std::make_shared<const Descriptor>(open_nameless_file());
  piece.offset = lseek(file_->get(), 0, SEEK_END);
  if (piece.offset >= 0 && may_grow_to(static_cast<std::size_t>(piece.offset) + piece.size) &&
      write_all(file_->get(), piece.text))
    std::string().swap(piece.text);
}

bool Overflow::read(const std::function<bool(std::string_view)>& take) const {
  std::string stored;
  for (const Piece& piece : pieces_) {
    if (piece.text.empty()) {
      stored.resize(piece.size);
      if (pread(file_->get(), stored.data(), piece.size, piece.offset) != std::ssize(stored)) return false;
    }
    if (!take(piece.text.empty() ? stored : piece.text)) return false;
  }
  return true;
}

}  // namespace shim::os
