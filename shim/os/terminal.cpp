#include "os/terminal.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "base/error.hpp"
#include "os/environment.hpp"
#include "os/files.hpp"

namespace shim::os {

void say(std::string_view message) {
  std::string lines;
  for (const std::string_view line : split(message, "\n")) lines += cat("nvcc-shim: ", line, '\n');
  write_all(STDERR_FILENO, lines);
}

void print(std::string_view text) {
  if (!write_all(STDOUT_FILENO, text)) throw Error(cat("cannot write the output: ", std::strerror(errno)));
}

Painter painter_for_stdout() {
  return Painter(isatty(STDOUT_FILENO) != 0 && variable("NO_COLOR").empty() && variable("TERM") != "dumb");
}

}  // namespace shim::os
