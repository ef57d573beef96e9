#include "os/process_tree.hpp"

#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "base/text.hpp"

namespace shim::os {
namespace {

std::vector<Process> every_process() {
  std::vector<Process> processes;
  for (const fs::path& entry : list_directory("/proc")) {
    const auto id = parse_number<pid_t>(entry.filename().native());
    if (auto process = id ? describe_process(*id) : std::nullopt) processes.push_back(*process);
  }
  return processes;
}

std::vector<Process> listed_children(const Process& parent) {
  const fs::path tasks = cat("/proc/", parent.id, "/task");
  std::vector<Process> children;
  for (const fs::path& task :
       parent.threads > 1 ? list_directory(tasks) : std::vector{tasks / cat(parent.id)}) {
    const std::string list = read_file(task / "children").value_or("");
    for (const std::string_view word : split(list, " \n")) {
      if (auto child = describe_process(parse_number<pid_t>(word).value_or(0))) children.push_back(*child);
    }
  }
  return children;
}

/// The kernel's `struct pidfd_info`, which older headers lack.
struct ExitInfo {
  static constexpr std::uint64_t kExited = 1U << 3U;
  std::uint64_t mask = kExited;
  std::uint32_t other_fields[13] = {};
  std::int32_t wait_status = 0;
};

}  // namespace

std::optional<Process> describe_process(pid_t id) {
  const std::string line = read_file(cat("/proc/", id, "/stat")).value_or("");
  const auto name_end = line.rfind(')');
  if (name_end == std::string::npos) return std::nullopt;
  enum Field {
    state,
    parent,
    session = 3,
    user_ticks = 11,
    system_ticks,
    threads = 17,
    start_ticks = 19,
    resident_pages = 21
  };
  const auto fields = split(std::string_view(line).substr(name_end + 1), " ");
  if (fields.size() <= resident_pages || fields[state] == "Z") return std::nullopt;
  const auto number = [&fields](Field field) { return parse_number<int>(fields[field]).value_or(0); };
  const auto ticks = [&fields](Field field) {
    return parse_number<std::uint64_t>(fields[field]).value_or(0);
  };
  const ByteSize page{static_cast<std::uint64_t>(getpagesize())};
  return Process{id,
                 number(parent),
                 number(session),
                 number(threads),
                 page * number(resident_pages),
                 ticks(user_ticks) + ticks(system_ticks),
                 fields[state] == "R",
                 ticks(start_ticks)};
}

std::optional<Duration> cpu_limit_of(pid_t id) {
  rlimit limit{};
  if (prlimit(id, RLIMIT_CPU, nullptr, &limit) != 0 || limit.rlim_cur > INT32_MAX) return std::nullopt;
  return std::chrono::seconds(limit.rlim_cur);
}

bool is_near_cpu_limit(const Process& process) {
  const auto limit = cpu_limit_of(process.id);
  const Duration tick = Duration(std::chrono::seconds(1)) / sysconf(_SC_CLK_TCK);
  return limit &&
         tick * static_cast<std::int64_t>(process.cpu_ticks) + std::chrono::milliseconds(500) >= *limit;
}

std::vector<Process> descendants(const std::vector<pid_t>& strangers) {
  const auto self = describe_process(getpid());
  if (!self) return {};
  // Not every kernel lists children, and then all processes have to be read.
  const bool lists_children = path_exists("/proc/thread-self/children");
  const std::vector<Process> everyone = lists_children ? std::vector<Process>() : every_process();

  std::vector<Process> tree = {*self};
  for (std::size_t i = 0; i < tree.size(); ++i) {
    const Process parent = tree[i];
    for (const Process& process : lists_children ? listed_children(parent) : everyone) {
      if (process.parent == parent.id && process.session == self->session && !contains(strangers, process.id))
        tree.push_back(process);
    }
  }
  tree.erase(tree.begin());
  return tree;
}

void KillWatch::watch(const std::vector<Process>& processes) {
  saw_a_kill();
  std::erase_if(watched_, [](const auto& entry) { return kill(entry.first, 0) != 0; });
  for (const Process& process : processes) {
    if (std::ranges::any_of(watched_, [&](const auto& entry) { return entry.first == process.id; })) continue;
    watched_.emplace_back(process.id, Descriptor(static_cast<int>(syscall(SYS_pidfd_open, process.id, 0))));
  }
}

bool KillWatch::saw_a_kill() {
  for (const auto& [id, handle] : watched_) {
    ExitInfo info;
    const bool has_ended = ioctl(handle.get(), _IOWR(0xFF, 11, ExitInfo), &info) == 0 &&  // PIDFD_GET_INFO
                           (info.mask & ExitInfo::kExited) != 0;
    saw_a_kill_ |= has_ended && WIFSIGNALED(info.wait_status) && WTERMSIG(info.wait_status) == SIGKILL;
  }
  return saw_a_kill_;
}

}  // namespace shim::os
