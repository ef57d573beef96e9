#pragma once

#include <chrono>

#include "os/files.hpp"

namespace shim::os {

/// The XDG base directories. Losing a cache costs only time; state should outlive a reboot.
enum class Storage { config, cache, state, data };

/// The user's directory for this program. It need not exist.
std::optional<fs::path> user_directory(Storage storage);

/// A directory under /tmp that only this user can enter, made on demand. None if anything else has its name.
std::optional<fs::path> private_temporary_directory();

/// How long a process trusts its look at a directory's owners and room. A link asks for each of its objects,
/// but a disk can fill while the compiler runs.
inline constexpr std::chrono::milliseconds kDirectoryChecksLast{100};

/// A writable directory `name` in the user's storage, or else in the private temporary directory.
std::optional<fs::path> writable_directory(Storage storage, const fs::path& name);

/// Where such a directory is or can be made, at a path that any shell, makefile, search path or list takes as
/// it is. For a home with a space in its name, that is under /var/tmp.
std::optional<fs::path> plain_directory(Storage storage, const fs::path& name);

/// Makes a directory and those above it, for this user alone.
bool make_private_directories(const fs::path& path);

/// An empty directory that this process has to itself for as long as the object lives.
class ScratchDirectory {
 public:
  /// Waits while another process holds the same. Throws an Error.
  explicit ScratchDirectory(fs::path path);
  ScratchDirectory(const ScratchDirectory&) = delete;
  ~ScratchDirectory();

  const fs::path& path() const { return path_; }

 private:
  fs::path path_;
  Descriptor lock_;
};

/// The path of the user's scratch directory for a `purpose`.
std::optional<fs::path> scratch_path(std::string_view purpose);

/// Where this user's concurrent calls on this machine meet: NVCC_SHIM_RUNTIME_DIR, or else the private
/// temporary directory.
std::optional<fs::path> runtime_directory();

/// Opens or makes a plain file that is this user's alone, never through a link, and never as descriptor 0
/// to 2. Gives none where a write could end the process, under a low `ulimit -f`.
Descriptor open_private_file(const fs::path& path, int flags);

}  // namespace shim::os
