#include "os/child.hpp"

#include <poll.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <iterator>
#include <utility>

#include "base/error.hpp"
#include "os/invocation.hpp"

namespace shim::os {

using namespace std::chrono_literals;

/// A signal does not say whether it was sent to this process or to its whole group, in which case the child
/// has it already. So a second member of the group, which nobody knows of, takes note of the signals that it
/// gets.
class SignalWitness {
 public:
  explicit SignalWitness(const sigset_t& signals) : signals_(signals), parent_(getpid()) {
    // It shares all that a fork would copy.
    id_ = clone(watch, std::end(stack_), CLONE_VM | CLONE_FILES | CLONE_FS | SIGCHLD, this);
  }
  SignalWitness(const SignalWitness&) = delete;
  ~SignalWitness() {
    if (id_ > 0 && kill(id_, SIGKILL) == 0) TEMP_FAILURE_RETRY(waitpid(id_, nullptr, 0));
  }

  pid_t id() const { return id_; }

  bool got_too(int signal) {
    const std::uint64_t bit = 1ULL << unsigned(signal);
    // It may have to wait for a core, and says that it has had one by answering SIGURG.
    const int answers = answers_;
    if (id_ <= 0 || kill(id_, SIGURG) != 0) return false;
    for (const Duration deadline = uptime() + 1s; answers_ == answers && uptime() < deadline;)
      poll(nullptr, 0, 1);
    return (seen_.fetch_and(~bit) & bit) != 0;
  }

 private:
  /// Only system calls that cannot fail, since it shares errno too.
  [[gnu::no_sanitize_address]] static int watch(void* self) {
    auto& witness = *static_cast<SignalWitness*>(self);
    syscall(SYS_prctl, PR_SET_PDEATHSIG, SIGKILL);
    syscall(SYS_prctl, PR_SET_NAME, "signal-witness");  // out of the way of `pkill nvcc`
    while (syscall(SYS_getppid) == witness.parent_) {
      // The kernel hands out the lowest number first, and so SIGURG after what came before it.
      const long signal = syscall(SYS_rt_sigtimedwait, &witness.signals_, nullptr, nullptr, _NSIG / 8);
      if (signal == SIGURG) ++witness.answers_;
      if (signal > 0) witness.seen_ |= 1ULL << static_cast<unsigned>(signal);
    }
    return 0;
  }

  sigset_t signals_;
  pid_t parent_;
  pid_t id_ = 0;
  std::atomic<std::uint64_t> seen_ = 0;
  std::atomic<int> answers_ = 0;
  alignas(16) char stack_[16384];
};

namespace {

constexpr int kEndingSignals[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};

bool is_ignored(int signal) {
  struct sigaction action {};
  return sigaction(signal, nullptr, &action) == 0 && action.sa_handler == SIG_IGN;
}

std::vector<pid_t> present_children() {
  siginfo_t unused{};
  if (waitid(P_ALL, 0, &unused, WEXITED | WNOHANG | WNOWAIT) != 0) return {};  // the usual case, and cheap
  std::vector<pid_t> ids;
  for (const Process& process : descendants()) ids.push_back(process.id);
  return ids;
}

Duration duration_of(timeval time) { return std::chrono::seconds(time.tv_sec) + Duration(time.tv_usec); }

/// The times of a child's own children are in its sum, and the kernel counts against the limit by samples.
bool met_cpu_limit(int wait_status, Duration cpu_time) {
  if (wait_status == 0) return false;
  const auto limit = cpu_limit_of(getpid());
  return shell_status(wait_status) == 128 + SIGXCPU || (limit && cpu_time >= *limit / 10 * 9);
}

/// The entries of this process's environment that stay, and then `added`, which gets the new ones.
std::vector<const char*> changed_environment(const EnvironmentChanges& changes, Strings& added) {
  std::vector<const char*> entries;
  for (char** entry = environ; entry != nullptr && *entry != nullptr; ++entry) {
    if (!changes.contains(std::string(*entry, std::strcspn(*entry, "=")))) entries.push_back(*entry);
  }
  for (const auto& [name, value] : changes) {
    if (value) added.push_back(cat(name, '=', *value));
  }
  for (const std::string& entry : added) entries.push_back(entry.c_str());
  entries.push_back(nullptr);
  return entries;
}

/// Neither Boost.Process nor posix_spawn will do. The child has to ask for a signal at its parent's death,
/// for which posix_spawn has no attribute, and Boost.Process runs such code only after a full fork, with a
/// pipe for errors. Its waiting gives no resource usage either.
///
/// `in_child` runs before the exec, in this process's memory: it may only make system calls.
template <class Setup>
[[gnu::noinline]] pid_t vfork_and_exec(const char* program, const char* const* argv,
                                       const char* const* environment, const Setup& in_child,
                                       volatile int& error) {
  // NOLINTBEGIN(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork)
  const pid_t id = vfork();
  if (id == 0) {
    in_child();
    execve(program, const_cast<char* const*>(argv), const_cast<char* const*>(environment));
    error = errno;
    _exit(Error::kNotFound);
  }
  // NOLINTEND(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork)
  if (id < 0) error = errno;
  if (id > 0 && error != 0) TEMP_FAILURE_RETRY(waitpid(id, nullptr, 0));
  return id;
}

template <class Setup>
pid_t spawn(const Invocation& invocation, const Setup& in_child) {
  const auto program = find_program_for(invocation);
  if (!program) throw cannot_run(invocation, ENOENT);
  Strings added;
  const std::vector<const char*> environment = changed_environment(invocation.environment, added);
  std::vector<const char*> argv;
  argv.reserve(invocation.argv.size() + 2);
  for (const std::string& word : invocation.argv) argv.push_back(word.c_str());
  argv.push_back(nullptr);

  volatile int error = 0;
  pid_t id = vfork_and_exec(program->c_str(), argv.data(), environment.data(), in_child, error);
  if (error == ENOEXEC) {  // a script without #!, as a shell takes it
    error = 0;
    argv[0] = program->c_str();
    argv.insert(argv.begin(), "/bin/sh");
    id = vfork_and_exec(argv[0], argv.data(), environment.data(), in_child, error);
  }
  if (error != 0) throw cannot_run(invocation, error);
  return id;
}

}  // namespace

Child::BlockedSignals::BlockedSignals(Reach reach) {
  sigemptyset(&set_);
  sigaddset(&set_, SIGCHLD);
  if (reach != Reach::nobody) {
    for (const int signal : kEndingSignals) sigaddset(&set_, signal);
    for (const int signal : {SIGALRM, SIGUSR1, SIGUSR2, SIGURG}) sigaddset(&set_, signal);
  }
  sigprocmask(SIG_BLOCK, &set_, &original_mask_);
  original_on_child_ = std::signal(SIGCHLD, SIG_DFL);  // ignored, it would discard the status
}

void Child::BlockedSignals::restore() const {
  std::signal(SIGCHLD, original_on_child_);
  sigprocmask(SIG_SETMASK, &original_mask_, nullptr);
}

Child::Child(const Invocation& invocation, Reach reach, Hold hold)
    : reach_(reach),
      strangers_(present_children()),
      blocked_(reach),
      signals_(above_standard_streams(signalfd(-1, &blocked_.set(), SFD_NONBLOCK | SFD_CLOEXEC))),
      output_(hold) {
  if (!signals_ || !output_.is_ready()) throw cannot_run(invocation, errno);
  if (reach == Reach::whole_tree) prctl(PR_SET_CHILD_SUBREAPER, 1);  // so that orphans stay in the tree

  const pid_t parent = getpid();
  id_ = spawn(invocation, [this, parent] {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent) kill(getpid(), SIGKILL);
    output_.redirect_this_process();
    blocked_.restore();
  });
  output_.close_writers();
  // After the child, so that a signal which came before both is passed on.
  if (reach == Reach::nobody) return;
  witness_ = std::make_unique<SignalWitness>(blocked_.set());
  strangers_.push_back(witness_->id());
}

Child::~Child() = default;

std::optional<Exit> Child::wait(Duration timeout, int input) {
  const auto [output, errors] = output_.readers();
  pollfd events[] = {
      {signals_.get(), POLLIN, 0}, {input, POLLIN, 0}, {output, POLLIN, 0}, {errors, POLLIN, 0}};
  poll(events, std::size(events),
       static_cast<int>(std::chrono::ceil<std::chrono::milliseconds>(std::max(timeout, 0us)).count()));
  pass_on_signals();

  int status = 0;
  rusage usage{};
  const bool has_ended = wait4(id_, &status, WNOHANG, &usage) == id_;
  output_.read_available();  // and no more, since a daemon may keep the other end
  if (!has_ended) return std::nullopt;
  const Duration cpu_time = duration_of(usage.ru_utime) + duration_of(usage.ru_stime);
  const ByteSize largest_process{static_cast<std::uint64_t>(usage.ru_maxrss) << 10U};
  return Exit{status,          was_interrupted_, cpu_time,
              largest_process, output_.take(),   met_cpu_limit(status, cpu_time)};
}

Exit Child::wait() {
  for (;;) {
    if (auto exit = wait(1min)) return std::move(*exit);
  }
}

void Child::pass_on_signals() {
  for (signalfd_siginfo info{}; read(signals_.get(), &info, sizeof info) > 0;) {
    const int signal = static_cast<int>(info.ssi_signo);
    if (signal == SIGCHLD || signal == SIGURG) continue;
    const bool asks_for_end = contains(kEndingSignals, signal) && !is_ignored(signal);
    was_interrupted_ |= asks_for_end;
    if (witness_->got_too(signal) && getpgid(id_) == getpgrp()) continue;
    if (asks_for_end && reach_ == Reach::whole_tree) {
      signal_tree(signal);
    } else {
      kill(id_, signal);
    }
  }
}

void Child::signal_tree(int signal) const {
  const std::vector<Process> processes = tree();
  kill(id_, signal);
  for (const Process& process : processes) {
    if (process.id != id_) kill(process.id, signal);
  }
}

void Child::kill_leftovers() const {
  const Duration deadline = uptime() + 5s;  // one may hang in the kernel
  // An orphan that changes parents while the tree is read can be missed once.
  for (int empty_readings = 0; empty_readings < 2 && uptime() < deadline;) {
    const std::vector<Process> leftovers = tree();
    for (const Process& process : leftovers) kill(process.id, SIGKILL);
    empty_readings = leftovers.empty() ? empty_readings + 1 : 0;
    if (!leftovers.empty()) poll(nullptr, 0, 2);
  }
  while (waitpid(-1, nullptr, WNOHANG) > 0) continue;
}

int shell_status(int wait_status) {
  return WIFSIGNALED(wait_status) ? 128 + WTERMSIG(wait_status) : WEXITSTATUS(wait_status);
}

Captured capture(const Invocation& invocation) {
  try {
    Exit exit = Child(invocation, Child::Reach::nobody, Hold::as_one_text).wait();
    return {shell_status(exit.wait_status), std::move(exit.printed.output)};
  } catch (const Error& error) {
    return {error.exit_status(), error.what()};
  }
}

}  // namespace shim::os
