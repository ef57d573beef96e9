#pragma once

#include <cstdlib>

#include <fcntl.h>
#include <unistd.h>

#include "os/files.hpp"

namespace shim::os {

/// Has this process work in another directory for as long as it lives. It stays where that cannot be entered.
class WorkingDirectory {
 public:
  explicit WorkingDirectory(const fs::path& path) : earlier_(open(".", O_PATH | O_DIRECTORY | O_CLOEXEC)) {
    has_moved_ = earlier_ && chdir(path.c_str()) == 0;
  }
  WorkingDirectory(const WorkingDirectory&) = delete;
  ~WorkingDirectory() {
    if (has_moved_ && fchdir(earlier_.get()) != 0) std::abort();  // every relative path would be wrong
  }

 private:
  Descriptor earlier_;
  bool has_moved_ = false;
};

}  // namespace shim::os
