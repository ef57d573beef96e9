#include "os/terminal.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "base/error.hpp"
#include "os/environment.hpp"
#include "os/files.hpp"

namespace shim::os {
namespace {

std::string signed_lines(std::string_view message) {
  return join(split(message, "\n"), "", [](std::string_view line) { return cat("nvcc-shim: ", line, '\n'); });
}

}  // namespace

void say(std::string_view message) { write_all(STDERR_FILENO, signed_lines(message)); }

void print(std::string_view text) {
  if (!write_all(STDOUT_FILENO, text)) throw Error(cat("cannot write the output: ", std::strerror(errno)));
}

Painter painter_for_stdout() {
  return Painter(isatty(STDOUT_FILENO) != 0 && variable("NO_COLOR").empty() && variable("TERM") != "dumb");
}

Descriptor open_terminal(bool despite_redirection) {
  Descriptor terminal;
  if (isatty(STDIN_FILENO) != 0 && isatty(STDERR_FILENO) != 0) {
    terminal = Descriptor(fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0));
  } else if (despite_redirection) {
    terminal = Descriptor(open("/dev/tty", O_RDWR | O_CLOEXEC));
  }
  const pid_t foreground = terminal ? tcgetpgrp(terminal.get()) : -1;
  return foreground > 0 && foreground != getpgrp() ? Descriptor() : std::move(terminal);
}

bool confirm(const Descriptor& terminal, std::string_view question) {
  const std::string prompt = cat(trim(signed_lines(question)), " [y/N] ");
  if (!terminal || (!write_all(terminal.get(), prompt) && !write_all(STDERR_FILENO, prompt))) return false;
  std::string line;
  for (char letter = 0; read(terminal.get(), &letter, 1) == 1 && letter != '\n';) line += letter;
  const std::string answer = lowercase(trim(line));
  return answer == "y" || answer == "yes";
}

}  // namespace shim::os
