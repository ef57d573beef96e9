#include "util/directories.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "util/environment.hpp"

namespace shim {
namespace {

bool make_private_directories(const fs::path& path) {
  if (mkdir(path.c_str(), 0700) == 0 || errno == EEXIST) return true;
  return errno == ENOENT && path.has_relative_path() && make_private_directories(path.parent_path()) &&
         (mkdir(path.c_str(), 0700) == 0 || errno == EEXIST);
}

bool make_writable(const fs::path& path) {
  const auto is_writable = [&] { return access((path / ".").c_str(), W_OK) == 0; };
  return is_writable() || (make_private_directories(path) && is_writable());
}

}  // namespace

std::optional<fs::path> user_directory(Storage storage) {
  static constexpr std::pair<const char*, const char*> kPlaces[] = {
      {"XDG_CONFIG_HOME", ".config"}, {"XDG_CACHE_HOME", ".cache"}, {"XDG_STATE_HOME", ".local/state"}};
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
  const fs::path path = cat("/tmp/nvcc-shim-", geteuid());
  struct stat status {};
  if (lstat(path.c_str(), &status) != 0) {
    mkdir(path.c_str(), 0700);
    if (lstat(path.c_str(), &status) != 0) return std::nullopt;
  }
  const bool is_private =
      S_ISDIR(status.st_mode) && status.st_uid == geteuid() && (status.st_mode & 077) == 0;
  return is_private ? std::optional(path) : std::nullopt;
}

std::optional<fs::path> writable_directory(Storage storage, const fs::path& name) {
  if (const auto base = user_directory(storage); base && make_writable(*base / name)) return *base / name;
  if (const auto base = private_temporary_directory(); base && make_writable(*base / name))
    return *base / name;
  return std::nullopt;
}

}  // namespace shim
