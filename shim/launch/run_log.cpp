#include "launch/run_log.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "launch/mirror_record.hpp"
#include "util/directories.hpp"
#include "util/terminal.hpp"

namespace shim {
namespace {

constexpr const char* kRunVariable = "NVCC_SHIM_RUN";

}  // namespace

void deliver_notes(const Strings& notes, const std::optional<fs::path>& mirror) {
  const std::string lines = join(notes, "\n") + '\n';  // an empty line still shows that a call came through
  const Descriptor log(open(variable(kRunVariable).c_str(), O_WRONLY | O_APPEND | O_NOFOLLOW | O_CLOEXEC));
  if (log && write_all(log.get(), lines)) return;
  say(lines);
  // A build that clears its environment can still be seen to have used the mirror.
  if (mirror) utimensat(AT_FDCWD, (*mirror / kRecordDirectory).c_str(), nullptr, 0);
}

RunLog::RunLog(fs::path mirror) : mirror_(std::move(mirror)) {
  const timespec long_ago[] = {{1, 0}, {1, 0}};  // so that a touch in the same clock tick shows too
  utimensat(AT_FDCWD, (mirror_ / kRecordDirectory).c_str(), long_ago, 0);
  mirror_stamp_ = file_stamp(mirror_ / kRecordDirectory);
  const auto directory = writable_directory(Storage::state, "runs");
  if (!directory) return;
  std::string path = *directory / "notes.XXXXXX";
  reader_ = Descriptor(mkostemp(path.data(), O_CLOEXEC));
  if (reader_) file_ = path;
}

RunLog::~RunLog() {
  if (reader_) unlink(file_.c_str());
}

EnvironmentChanges RunLog::variables() const {
  return {{kRunVariable, reader_ ? std::optional(file_.native()) : std::nullopt}};
}

void RunLog::show_new_notes() {
  char block[4096];
  for (ssize_t count = 0; (count = read(reader_.get(), block, sizeof block)) > 0;) {
    saw_a_line_ = true;
    partial_line_.append(block, static_cast<std::size_t>(count));
  }
  const std::size_t whole = partial_line_.rfind('\n') + 1;
  for (const std::string_view note : split(std::string_view(partial_line_).substr(0, whole), "\n")) {
    if (shown_.emplace(note).second) say(note);
  }
  partial_line_.erase(0, whole);
}

bool RunLog::saw_a_call() const {
  return saw_a_line_ || file_stamp(mirror_ / kRecordDirectory) != mirror_stamp_;
}

}  // namespace shim
