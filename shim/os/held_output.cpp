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

constexpr std::size_t kFirstPartSize = std::size_t{4} << 20U;

void append_bounded(std::string_view text, std::string& first, Overflow& more) {
  const std::size_t room = more.empty() ? kFirstPartSize - std::min(first.size(), kFirstPartSize) : 0;
  first += text.substr(0, room);
  if (text.size() > room) more.append(text.substr(room));
}

/// Hands `take` each line with its line break, and a line beyond `longest` in parts.
bool read_lines(std::string_view first, const Overflow& more, std::size_t longest,
                const std::function<void(const std::string&)>& take) {
  std::string line;
  const auto take_piece = [&](std::string_view text) {
    while (!text.empty()) {
      const std::size_t size = std::min(text.find('\n'), text.size() - 1) + 1;
      line += text.substr(0, size);
      text.remove_prefix(size);
      if (!line.ends_with('\n') && line.size() < longest) continue;
      take(line);
      line.clear();
    }
    return true;
  };
  const bool is_whole = take_piece(first) && more.read(take_piece);
  if (!line.empty()) take(line);
  return is_whole;
}

void substitute(const Substitution& substitution, std::string& first, Overflow& more) {
  const std::string old_first = std::exchange(first, {});
  const Overflow old_more = std::exchange(more, {});
  const auto edit_line = [&](const std::string& line) {
    const bool is_meant = has_substring(line, substitution.in_lines_with);
    append_bounded(is_meant ? replace_all(line, substitution.from, substitution.to) : line, first, more);
  };
  if (!read_lines(old_first, old_more, std::string::npos, edit_line))
    throw Error(cat("cannot read the compiler's output back: ", std::strerror(errno)));
}

std::string excerpt_of(const std::string& first, const Overflow& more) {
  if (more.empty()) return first;
  constexpr std::size_t kShare = std::size_t{1} << 19U;
  const std::size_t whole_lines = first.rfind('\n') + 1;
  std::string errors;
  std::string earlier;
  std::string latest;
  read_lines(std::string_view(first).substr(whole_lines), more, kShare, [&](const std::string& line) {
    if (errors.size() < kShare && has_substring(line, "error")) errors += line;
    if (latest.size() > kShare) earlier = std::exchange(latest, {});
    latest += line;
  });
  return cat(std::string_view(first).substr(0, whole_lines), errors, '\n', earlier, latest);
}

bool write_stream(int stream, std::string_view first, const Overflow& more) {
  return write_all(stream, first) &&
         more.read([stream](std::string_view text) { return write_all(stream, text); });
}

}  // namespace

std::string excerpt(const Printed& printed) {
  return excerpt_of(printed.errors, printed.more_errors) + excerpt_of(printed.output, printed.more_output);
}

bool show(const Printed& printed) {
  write_stream(STDERR_FILENO, printed.errors, printed.more_errors);
  return write_stream(STDOUT_FILENO, printed.output, printed.more_output);
}

void apply_edit(const OutputEdit& edit, Printed& printed) {
  for (const Substitution& substitution : edit.substitutions) {
    substitute(substitution, printed.output, printed.more_output);
    substitute(substitution, printed.errors, printed.more_errors);
  }
  if (!edit.first_error_line.empty()) printed.errors.insert(0, edit.first_error_line + '\n');
  if (!edit.line_ending.empty()) {
    std::string text = read_file(edit.file).value_or("");
    std::size_t end = text.find('\n', 1);
    while (end != std::string::npos && text[end - 1] == '\\') end = text.find('\n', end + 1);
    if (end != std::string::npos)
      write_if_different(edit.file, text.insert(end, edit.line_ending) + edit.addition);
  } else if (edit.file.empty()) {
    append_bounded(edit.addition, printed.output, printed.more_output);
  } else if (!append_to_file(edit.file, edit.addition)) {
    throw Error(cat("cannot write ", edit.file, ": ", std::strerror(errno)));
  }
}

HeldOutput::HeldOutput(Hold hold) {
  if (hold == Hold::nothing) return;
  is_merged_ = hold == Hold::as_one_text ||
               (hold != Hold::separately && lead_to_one_file(STDOUT_FILENO, STDERR_FILENO));
  if (hold == Hold::as_one_text) {
    is_bounded_ = false;
    no_input_ = above_standard_streams(open("/dev/null", O_RDONLY | O_CLOEXEC));
    open_pipe(output_);
    return;
  }
  open_like(STDOUT_FILENO, output_);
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
      const std::string_view text(block, static_cast<std::size_t>(std::max<ssize_t>(count, 0)));
      if (is_bounded_) {
        append_bounded(text, channel->text, channel->more);
      } else {
        channel->text += text;
      }
    }
  }
}

Printed HeldOutput::take() {
  return {std::move(output_.text), std::move(errors_.text), std::move(output_.more), std::move(errors_.more)};
}

}  // namespace shim::os
