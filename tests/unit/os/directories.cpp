#include "os/directories.hpp"

#include <sys/stat.h>
#include <thread>

#include "testing.hpp"

namespace shim {

TEST_CASE("a directory follows its variable, and is made again when it has been removed") {
  for (int round = 0; round < 2; ++round) {
    const Scratch home;
    const TemporaryVariable state("XDG_STATE_HOME", home.path());
    const fs::path journal = home.path() / "nvcc-shim/journal";
    CHECK(os::writable_directory(os::Storage::state, "journal") == journal);
    CHECK(fs::remove(journal));
    CHECK(os::writable_directory(os::Storage::state, "journal") == journal);
    CHECK(os::is_folder(journal));
  }
}

TEST_CASE("a directory that others can write to is given up, also by a process that has used it") {
  const Scratch home;
  const TemporaryVariable state("XDG_STATE_HOME", home.path());
  const fs::path open = home.path() / "nvcc-shim/overlays";
  CHECK(os::writable_directory(os::Storage::state, "overlays") == open);
  REQUIRE(chmod(open.c_str(), 0777) == 0);
  std::this_thread::sleep_for(os::kDirectoryChecksLast);
  CHECK(os::plain_directory(os::Storage::state, "overlays") != open);
  CHECK(os::plain_directory(os::Storage::state, "products") == home.path() / "nvcc-shim/products");
}

}  // namespace shim
