#include "store/consent.hpp"

#include <unistd.h>

#include "os/environment.hpp"
#include "os/terminal.hpp"

namespace shim::store {
namespace {

/// Set by a `run` on a terminal: the file that gets the user's answer.
constexpr const char* kAnswerVariable = "NVCC_SHIM_ANSWER";

fs::path answer_file() {
  const fs::path file = os::variable(kAnswerVariable);
  return file.is_absolute() && os::is_folder(file.parent_path()) ? file : fs::path();
}

os::Descriptor terminal() { return os::open_terminal(!answer_file().empty()); }

}  // namespace

SharedAnswer::SharedAnswer() {
  const auto path =
      answer_file().empty() && terminal() ? os::scratch_path(cat("answer ", getpid())) : std::nullopt;
  if (path) os::change_environment({{kAnswerVariable, directory_.emplace(*path).path() / "answer"}});
}

bool can_ask() {
  const auto answer = os::read_file(answer_file());
  return answer ? *answer == "yes" : static_cast<bool>(terminal());
}

bool ask(const std::string& question) {
  const fs::path file = answer_file();
  if (const auto answer = os::read_file(file)) return *answer == "yes";
  const bool agrees = os::confirm(
      terminal(),
      cat(question, "\nDownload it", file.empty() ? "" : ", and any other part that this build lacks", '?'));
  if (!file.empty()) os::write_atomically(file, agrees ? "yes" : "no");
  return agrees;
}

std::string terminal_for_progress() { return isatty(STDERR_FILENO) == 0 && terminal() ? "/dev/tty" : ""; }

}  // namespace shim::store
