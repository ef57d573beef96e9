#include "os/planned_files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstring>

#include "base/error.hpp"
#include "os/directories.hpp"

namespace shim::os {
namespace {

constexpr std::chrono::days kCacheFilesLast{30};

bool is_in_place(const PlannedFile& file) {
  std::error_code absent;
  return file.is_link ? fs::read_symlink(file.path, absent) == file.text : read_file(file.path) == file.text;
}

bool link_atomically(const fs::path& link, const std::string& target) {
  const std::string draft = cat(link, ".new", getpid());
  unlink(draft.c_str());
  return symlink(target.c_str(), draft.c_str()) == 0 && std::rename(draft.c_str(), link.c_str()) == 0;
}

}  // namespace

void write_planned(const PlannedFile& file) {
  if (is_in_place(file)) return;
  const bool is_written =
      make_private_directories(file.path.parent_path()) &&
      (file.is_link ? link_atomically(file.path, file.text) : write_atomically(file.path, file.text));
  if (!is_written) throw Error(cat("cannot write ", file.path, ": ", std::strerror(errno)));
}

void write_cache_file(const PlannedFile& file) {
  // The time of a file is that of its last use, and a new one makes room.
  if (utimensat(AT_FDCWD, file.path.c_str(), nullptr, 0) != 0 &&
      file.path.parent_path() != private_temporary_directory())
    remove_older_than(kCacheFilesLast, file.path.parent_path());
  write_planned(file);
}

void remove_older_than(std::chrono::days age, const fs::path& directory) {
  const auto limit = fs::file_time_type::clock::now() - age;
  for (const fs::path& entry : list_directory(directory)) {
    std::error_code gone;
    if (fs::last_write_time(entry, gone) < limit && !gone) fs::remove_all(entry, gone);
  }
}

void write_where_possible(const PlannedFiles& files) {
  try {
    std::ranges::for_each(files, write_planned);
  } catch (const Error&) {
    return;  // the next call tries again
  }
}

}  // namespace shim::os
