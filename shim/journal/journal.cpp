#include "journal/journal.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <thread>

#include "os/directories.hpp"

namespace shim::journal {
namespace {

constexpr const char* kCurrentName = "current";
constexpr const char* kPreviousName = "previous";
constexpr const char* kEarlierPrefix = "earlier.";  // then the time, so that names sort by age

bool has_changed_since(const fs::path& path, Duration since) {
  constexpr std::chrono::seconds kClockSlack{60};  // a file server has a clock of its own
  struct stat status {};
  return stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode) &&
         std::chrono::seconds(status.st_mtime) + kClockSlack >= since;
}

}  // namespace

void Journal::append(std::string_view record) const {
  const fs::path current = directory_ / kCurrentName;
  const os::Descriptor file = os::open_private_file(current, O_WRONLY | O_APPEND | O_CREAT);
  struct stat written {};
  if (!file || !os::write_all(file.get(), record) || fstat(file.get(), &written) != 0) return;
  if (static_cast<std::uint64_t>(written.st_size) < kFileLimit.bytes) return;
  // Of the calls that find it full, only one may move it, or the next would push it out with an empty file.
  struct stat named {};
  if (flock(file.get(), LOCK_EX | LOCK_NB) == 0 && stat(current.c_str(), &named) == 0 &&
      named.st_ino == written.st_ino) {
    rotate();
  }
}

void Journal::rotate() const {
  const fs::path current = directory_ / kCurrentName;
  const fs::path previous = directory_ / kPreviousName;
  const bool is_held = flock(open_directory().get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
  if (is_held) std::rename(previous.c_str(), (directory_ / cat(kEarlierPrefix, unix_time().count())).c_str());
  const std::vector<fs::path> earlier = earlier_files();
  for (std::size_t i = 0; i + (is_held ? kMostEarlierFiles : 0) < earlier.size(); ++i)
    unlink(earlier[i].c_str());
  if (std::rename(current.c_str(), previous.c_str()) != 0) unlink(current.c_str());
}

Records Journal::read(Duration since) const {
  std::vector<fs::path> files = earlier_files();
  files.insert(files.end(), {directory_ / kPreviousName, directory_ / kCurrentName});
  std::string text;
  for (const fs::path& path : files) {
    if (has_changed_since(path, since)) text += os::read_file(path, kFileLimit * 2).value_or("");
  }
  return parse_journal(text);
}

os::Descriptor Journal::hold() const {
  os::Descriptor directory = open_directory();
  // Without a run at work, the files of the last one have served.
  if (flock(directory.get(), LOCK_EX | LOCK_NB) == 0) {
    for (const fs::path& path : earlier_files()) unlink(path.c_str());
  }
  // Others have it to themselves only for an instant.
  for (int tries = 0; tries < 100 && flock(directory.get(), LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
       ++tries)
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  return directory;
}

os::Descriptor Journal::open_directory() const {
  return os::above_standard_streams(open(directory_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
}

std::vector<fs::path> Journal::earlier_files() const {
  std::vector<fs::path> files = os::list_directory(directory_);
  std::erase_if(files,
                [](const fs::path& path) { return !path.filename().native().starts_with(kEarlierPrefix); });
  return files;
}

}  // namespace shim::journal
