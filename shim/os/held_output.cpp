#include "os/held_output.hpp"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <termios.h>
#include <unistd.h>

#include <cstring>

#include "base/error.hpp"

namespace shim::os {
namespace {

bool is_open(int stream) { return fcntl(stream, F_GETFD) >= 0; }

bool lead_to_one_file(int one, int other) {
  struct stat first {};
  struct stat second {};
  return fstat(one, &first) == 0 && fstat(other, &second) == 0 && first.st_dev == second.st_dev &&
         first.st_ino == second.st_ino;
}

/// Gives it the size of `model`, and keeps it from translating what is written.
void shape_terminal(int terminal, int model) {
  termios settings{};
  tcgetattr(terminal, &settings);
  cfmakeraw(&settings);
  tcsetattr(terminal, TCSANOW, &settings);
  winsize size{};
  if (ioctl(model, TIOCGWINSZ, &size) == 0) ioctl(terminal, TIOCSWINSZ, &size);
}

std::string substitute(std::string_view text, const Substitution& substitution) {
  std::string result;
  while (!text.empty()) {
    const std::string line(text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1));
    result += has_substring(line, substitution.in_lines_with)
                  ? replace_all(line, substitution.from, substitution.to)
                  : line;
    text.remove_prefix(line.size());
  }
  return result;
}

}  // namespace

bool show(const Printed& printed) {
  write_all(STDERR_FILENO, printed.errors);
  return write_all(STDOUT_FILENO, printed.output);
}

void apply_edit(const OutputEdit& edit, Printed& printed) {
  for (const Substitution& substitution : edit.substitutions)
    printed = {substitute(printed.output, substitution), substitute(printed.errors, substitution)};
  if (!edit.first_error_line.empty()) printed.errors.insert(0, edit.first_error_line + '\n');
  if (!edit.line_ending.empty()) {
    std::string text = read_file(edit.file).value_or("");
    std::size_t end = text.find('\n', 1);
    while (end != std::string::npos && text[end - 1] == '\\') end = text.find('\n', end + 1);
    if (end != std::string::npos)
      write_if_different(edit.file, text.insert(end, edit.line_ending) + edit.addition);
  } else if (edit.file.empty()) {
    printed.output += edit.addition;
  } else if (!append_to_file(edit.file, edit.addition)) {
    throw Error(cat("cannot write ", edit.file, ": ", std::strerror(errno)));
  }
}

HeldOutput::HeldOutput(Hold hold) {
  if (hold == Hold::nothing) return;
  is_merged_ = hold == Hold::as_one_text ||
               (hold != Hold::separately && lead_to_one_file(STDOUT_FILENO, STDERR_FILENO));
  if (hold == Hold::as_one_text) {
    no_input_ = above_standard_streams(open("/dev/null", O_RDONLY | O_CLOEXEC));
    open_pipe(output_);
    return;
  }
  if (is_merged_ || hold != Hold::errors) open_like(STDOUT_FILENO, output_);
  if (!is_merged_) open_like(STDERR_FILENO, errors_);
}

void HeldOutput::open_pipe(Channel& channel) {
  int ends[2] = {-1, -1};
  is_ready_ &= pipe2(ends, O_CLOEXEC) == 0;
  channel.reader = above_standard_streams(ends[0]);
  channel.writer = above_standard_streams(ends[1]);
  is_ready_ &= channel.writer && fcntl(channel.reader.get(), F_SETFL, O_NONBLOCK) == 0;
}

void HeldOutput::open_like(int stream, Channel& channel) {
  if (isatty(stream) != 0) {
    channel.reader = above_standard_streams(posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC | O_NONBLOCK));
    if (channel.reader && unlockpt(channel.reader.get()) == 0)
      channel.writer =
          above_standard_streams(open(ptsname(channel.reader.get()), O_RDWR | O_NOCTTY | O_CLOEXEC));
    if (channel.writer) return shape_terminal(channel.writer.get(), stream);
  }
  if (is_open(stream)) open_pipe(channel);
}

void HeldOutput::redirect_this_process() const {
  if (no_input_) dup2(no_input_.get(), STDIN_FILENO);
  if (output_.writer) dup2(output_.writer.get(), STDOUT_FILENO);
  if (const Descriptor& errors = is_merged_ ? output_.writer : errors_.writer)
    dup2(errors.get(), STDERR_FILENO);
}

void HeldOutput::close_writers() {
  for (Channel* channel : {&output_, &errors_}) channel->writer = Descriptor();
}

void HeldOutput::read_available() {
  for (Channel* channel : {&output_, &errors_}) {
    while (channel->reader) {
      char block[16384];
      const ssize_t count = TEMP_FAILURE_RETRY(read(channel->reader.get(), block, sizeof block));
      if (count < 0 && errno == EAGAIN) break;
      if (count <= 0) channel->reader = Descriptor();
      if (count > 0) channel->text.append(block, static_cast<std::size_t>(count));
    }
  }
}

}  // namespace shim::os
