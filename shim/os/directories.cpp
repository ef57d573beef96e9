#include "os/directories.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <sys/file.h>
#include <cctype>
#include <cerrno>
#include <cstring>
#include <map>

#include "base/digest.hpp"
#include "base/duration.hpp"
#include "base/error.hpp"
#include "os/environment.hpp"

namespace shim::os {
namespace {

/// Root with a user's HOME, as under sudo, would leave files there that lock the user out.
bool can_be_made(const fs::path& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) return path.has_relative_path() && can_be_made(path.parent_path());
  return S_ISDIR(status.st_mode) && (geteuid() != 0 || status.st_uid == 0) &&
         access(path.c_str(), W_OK | X_OK) == 0;
}

/// Another user could put a library or a header in the place of ours.
bool is_safe_from_others(const fs::path& path, bool is_ours) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) return true;
  const bool guards_entries = !is_ours && (status.st_mode & S_ISVTX) != 0;
  return (status.st_uid == geteuid() || (!is_ours && status.st_uid == 0)) &&
         ((status.st_mode & S_IWOTH) == 0 || guards_entries);
}

bool has_room(const fs::path& base) {
  constexpr std::uint64_t kLeastRoom = 256U << 10U;
  struct statvfs disk {};
  return statvfs(nearest_existing(base).c_str(), &disk) != 0 || disk.f_blocks == 0 ||
         disk.f_bavail * disk.f_frsize >= kLeastRoom;
}

class RecentAnswers {
 public:
  template <class Ask>
  bool about(const std::string& path, Ask ask) {
    auto& [answer, expiry] = answers_[path];
    if (const Duration now = uptime(); now >= expiry) {
      answer = ask();
      expiry = now + kDirectoryChecksLast;
    }
    return answer;
  }

 private:
  std::map<std::string, std::pair<bool, Duration>> answers_;
};

/// The user's own directory, if `name` can be kept in it.
std::optional<fs::path> usable_directory(Storage storage, const fs::path& name) {
  static RecentAnswers is_safe;
  static RecentAnswers is_roomy;
  static RecentAnswers is_usable;
  const auto base = user_directory(storage);
  const auto check_base = [&] {
    return is_safe_from_others(*base, true) && is_safe_from_others(base->parent_path(), false);
  };
  // What can do with another place goes there when the home is full. Build trees hold on to the path of a
  // mirror.
  const auto check = [&] {
    return can_be_made(*base / name) && is_safe_from_others(*base / name, true) &&
           is_safe.about(*base, check_base) &&
           (name == "mirrors" || is_roomy.about(*base, [&] { return has_room(*base); }));
  };
  return base && is_usable.about(cat(*base, '/', name), check) ? base : std::nullopt;
}

bool is_plain(const fs::path& path) {
  return std::ranges::all_of(path.native(), [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter >= 0x80 || contains(std::string_view("/._-+@"), letter);
  });
}

std::optional<fs::path> claim_private_directory(const fs::path& path) {
  struct stat status {};
  if (lstat(path.c_str(), &status) != 0) {
    make_private_directories(path);
    if (lstat(path.c_str(), &status) != 0) return std::nullopt;
  }
  const bool is_private =
      S_ISDIR(status.st_mode) && status.st_uid == geteuid() && (status.st_mode & 077) == 0;
  return is_private ? std::optional(path) : std::nullopt;
}

}  // namespace

std::optional<fs::path> user_directory(Storage storage) {
  static constexpr std::pair<const char*, const char*> kPlaces[] = {{"XDG_CONFIG_HOME", ".config"},
                                                                    {"XDG_CACHE_HOME", ".cache"},
                                                                    {"XDG_STATE_HOME", ".local/state"},
                                                                    {"XDG_DATA_HOME", ".local/share"}};
  const auto [name, under_home] = kPlaces[static_cast<int>(storage)];
  // A relative value would make the working directory a source of policy.
  if (const std::string base = variable(name); base.starts_with('/')) return cat(base, "/nvcc-shim");
  if (const std::string home = variable("HOME"); home.starts_with('/')) {
    return cat(home, '/', under_home, "/nvcc-shim");
  }
  return std::nullopt;
}

std::optional<fs::path> private_temporary_directory() {
  // Not TMPDIR: build tools give each job its own, and the calls of one user must meet here.
  return claim_private_directory(cat("/tmp/nvcc-shim-", geteuid()));
}

bool make_private_directories(const fs::path& path) {
  if (mkdir(path.c_str(), 0700) == 0 || errno == EEXIST) return true;
  return errno == ENOENT && path.has_relative_path() && make_private_directories(path.parent_path()) &&
         (mkdir(path.c_str(), 0700) == 0 || errno == EEXIST);
}

std::optional<fs::path> writable_directory(Storage storage, const fs::path& name) {
  const auto is_made = [](const fs::path& path) {
    return can_be_made(path) && make_private_directories(path);
  };
  if (const auto base = usable_directory(storage, name); base && make_private_directories(*base / name))
    return *base / name;
  if (const auto base = private_temporary_directory(); base && is_made(*base / name)) return *base / name;
  return std::nullopt;
}

std::optional<fs::path> plain_directory(Storage storage, const fs::path& name) {
  auto base = usable_directory(storage, name);
  if (base) {
    if (is_plain(*base)) return *base / name;
    base = claim_private_directory(cat("/var/tmp/nvcc-shim-", geteuid()));  // it outlives a reboot
    if (base && can_be_made(*base / name)) return *base / name;
  }
  base = private_temporary_directory();
  return base && can_be_made(*base / name) ? std::optional(*base / name) : std::nullopt;
}

ScratchDirectory::ScratchDirectory(fs::path path) : path_(std::move(path)) {
  // The one before removes the directory as it lets go, and then it has to be made again.
  for (struct stat status{}; status.st_nlink == 0;) {
    const bool is_made = make_private_directories(path_);
    lock_ = Descriptor(open(path_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    if (is_made && !lock_ && errno == ENOENT) continue;
    if (!lock_ || TEMP_FAILURE_RETRY(flock(lock_.get(), LOCK_EX)) != 0 || fstat(lock_.get(), &status) != 0)
      throw Error(cat("cannot make the directory ", path_, ": ", std::strerror(errno)));
  }
  for (const fs::path& entry : list_directory(path_)) fs::remove_all(entry);  // left by one that was killed
}

ScratchDirectory::~ScratchDirectory() {
  std::error_code left_to_the_next;
  fs::remove_all(path_, left_to_the_next);
}

std::optional<fs::path> scratch_path(std::string_view purpose) {
  const auto parent = private_temporary_directory();
  return parent ? std::optional(*parent / "scratch" / fingerprint(purpose)) : std::nullopt;
}

std::optional<fs::path> runtime_directory() {
  const fs::path named = variable("NVCC_SHIM_RUNTIME_DIR");
  // A directory for each user, so that the variable may name a shared one.
  return named.is_absolute() ? claim_private_directory(named / cat("nvcc-shim-", geteuid()))
                             : private_temporary_directory();
}

Descriptor open_private_file(const fs::path& path, int flags) {
  rlimit largest{};
  if (getrlimit(RLIMIT_FSIZE, &largest) == 0 && largest.rlim_cur < mebibytes(64).bytes) return Descriptor();
  Descriptor file(open(path.c_str(), flags | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0600));
  struct stat status {};
  if (!file || fstat(file.get(), &status) != 0 || !S_ISREG(status.st_mode) || status.st_uid != geteuid())
    return Descriptor();
  return above_standard_streams(file.release());
}

}  // namespace shim::os
