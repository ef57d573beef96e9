#include "os/lineage.hpp"

#include <poll.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "os/files.hpp"
#include "os/process_tree.hpp"

namespace shim::os {
namespace {

Duration reading_of(clockid_t clock) {
  timespec now{};
  clock_gettime(clock, &now);
  return std::chrono::seconds(now.tv_sec) + Duration(now.tv_nsec / 1000);
}

}  // namespace

std::optional<Ancestor> describe_ancestor(pid_t id) {
  const fs::path process = cat("/proc/", id);
  const auto status = describe_process(id);
  if (!status) return std::nullopt;
  const Duration since_boot = Duration(std::chrono::seconds(status->start_ticks)) / sysconf(_SC_CLK_TCK);
  const std::string line = read_file(process / "cmdline").value_or("");
  const auto words = split(line, {"\0", 1});
  std::error_code unreadable;
  return Ancestor{status->parent,
                  fs::read_symlink(process / "exe", unreadable).filename(),
                  {words.begin(), words.end()},
                  unix_time() - reading_of(CLOCK_BOOTTIME) + since_boot,
                  errors_of(id)};
}

std::string errors_of(pid_t id) {
  struct stat status {};
  if (stat(cat("/proc/", id, "/fd/2").c_str(), &status) != 0) return {};
  return S_ISCHR(status.st_mode) && status.st_rdev == makedev(1, 3) ? "/dev/null"
                                                                    : cat(status.st_dev, ':', status.st_ino);
}

Duration mark_file_time() {
  // Files get their times from a clock that moves every few milliseconds.
  const Duration mark = unix_time();
  while (reading_of(CLOCK_REALTIME_COARSE) <= mark && unix_time() >= mark) poll(nullptr, 0, 1);
  return mark;
}

}  // namespace shim::os
