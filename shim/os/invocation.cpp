#include "os/invocation.hpp"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstring>

#include "base/error.hpp"
#include "os/environment.hpp"

namespace shim::os {

std::optional<fs::path> find_program_for(const Invocation& invocation) {
  if (!invocation.program.empty()) return invocation.program;
  const std::string& name = invocation.argv.at(0);
  if (contains(name, '/')) return name;
  const auto path = invocation.environment.find("PATH");
  const bool has_new_path = path != invocation.environment.end() && path->second;
  return find_program(name, has_new_path ? search_path(path->second->c_str()) : search_path());
}

Error cannot_run(const Invocation& invocation, int reason) {
  constexpr int kNotExecutable = 126;
  return Error(cat("cannot run '", invocation.argv[0], "': ", std::strerror(reason)),
               reason == ENOENT ? Error::kNotFound : kNotExecutable);
}

void exec(const Invocation& invocation) {
  change_environment(invocation.environment);
  std::vector<char*> argv;
  argv.reserve(invocation.argv.size() + 1);
  for (const std::string& word : invocation.argv) argv.push_back(const_cast<char*>(word.c_str()));
  argv.push_back(nullptr);
  const fs::path& program = invocation.program;
  execvp(program.empty() ? invocation.argv.at(0).c_str() : program.c_str(), argv.data());
  throw cannot_run(invocation, errno);
}

void exit_like(int wait_status) {
  if (!WIFSIGNALED(wait_status)) _exit(WEXITSTATUS(wait_status));
  const int signal = WTERMSIG(wait_status);
  const rlimit no_core{0, 0};  // ours would overwrite the child's
  setrlimit(RLIMIT_CORE, &no_core);
  std::signal(signal, SIG_DFL);
  sigset_t only;
  sigemptyset(&only);
  sigaddset(&only, signal);
  sigprocmask(SIG_UNBLOCK, &only, nullptr);
  std::raise(signal);
  _exit(128 + signal);
}

}  // namespace shim::os
