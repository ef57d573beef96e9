#include "util/supervise.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstring>

#include "util/error.hpp"
#include "util/terminal.hpp"

// Not Boost.Process: the child must get the signal mask and dispositions that this process came with.

namespace shim {

int supervise(const Invocation& invocation, const std::function<void()>& tick) {
  sigset_t watched;
  sigset_t original;
  sigemptyset(&watched);
  for (const int signal : {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2})
    sigaddset(&watched, signal);
  sigprocmask(SIG_BLOCK, &watched, &original);
  const auto on_child = std::signal(SIGCHLD, SIG_DFL);  // ignored, it would discard the status
  const auto restore_signals = [&] {
    std::signal(SIGCHLD, on_child);
    sigprocmask(SIG_SETMASK, &original, nullptr);
  };

  const pid_t child = fork();
  if (child < 0) throw Error(cat("cannot start '", invocation.argv[0], "': ", std::strerror(errno)));
  if (child == 0) {
    restore_signals();
    try {
      exec(invocation);
    } catch (const Error& error) {
      say(error.what());
      _exit(error.exit_status());
    }
  }

  int status = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    constexpr timespec kTick{0, 100'000'000};
    siginfo_t info{};
    const int signal = sigtimedwait(&watched, &info, &kTick);
    // The terminal signals the whole process group, so the child has had those already.
    if (signal > 0 && signal != SIGCHLD && info.si_code != SI_KERNEL) kill(child, signal);
    tick();
  }
  return status;
}

}  // namespace shim
