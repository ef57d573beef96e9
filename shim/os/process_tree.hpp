#pragma once

#include <sys/types.h>

#include "base/duration.hpp"
#include "os/files.hpp"

namespace shim::os {

struct Process {
  pid_t id = 0;
  pid_t parent = 0;
  pid_t session = 0;
  int threads = 0;
  ByteSize resident;
  std::uint64_t cpu_ticks = 0;
  bool is_runnable = false;
  std::uint64_t start_ticks = 0;  ///< since the machine started
};

/// None for a process that has ended, even if nobody has collected it yet.
std::optional<Process> describe_process(pid_t id);

/// The CPU time at which the kernel ends a process, as by `ulimit -t`.
std::optional<Duration> cpu_limit_of(pid_t id);
/// Whether it could meet that limit within half a second.
bool is_near_cpu_limit(const Process& process);

/// What lives below this process, parents before their children. It leaves out the `strangers` with theirs,
/// and daemons, which have a session of their own.
std::vector<Process> descendants(const std::vector<pid_t>& strangers = {});

/// Keeps track of processes that are not our children, to learn how they ended.
class KillWatch {
 public:
  void watch(const std::vector<Process>& processes);
  /// Whether one of them has died of SIGKILL. Before Linux 6.15 the kernel does not tell.
  bool saw_a_kill();

 private:
  std::vector<std::pair<pid_t, Descriptor>> watched_;
  bool saw_a_kill_ = false;
};

}  // namespace shim::os
