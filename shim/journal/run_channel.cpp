#include "journal/run_channel.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/digest.hpp"
#include "base/quoting.hpp"
#include "facts/facts.hpp"
#include "hook/protocol.hpp"
#include "journal/journal.hpp"
#include "journal/secrets.hpp"
#include "os/directories.hpp"
#include "os/environment.hpp"
#include "os/lineage.hpp"
#include "os/terminal.hpp"

namespace shim::journal {
namespace {

constexpr std::string_view kNoteTag = "note\t";
constexpr std::string_view kTopicTag = "topic\t";  // then the topic, a tab and the note
constexpr std::string_view kCureTag = "cure\t";
constexpr std::string_view kAdviceTag = "advice\t";
constexpr std::string_view kCallTag = "nvcc\t";
constexpr std::string_view kNotesPrefix = "notes.";  // the rest of the name is the run's ID

/// That of the `run` above, if one can be traced: a build tool may have changed HOME, or cleared everything.
std::optional<fs::path> journal_directory(const fs::path& notes, const std::optional<fs::path>& mirror) {
  if (!notes.empty() && os::is_plain_file(notes)) return notes.parent_path();
  if (mirror && mirror->parent_path().filename() == "mirrors") {
    fs::path beside = mirror->parent_path().parent_path() / kJournalDirectory;
    struct stat status {};
    if (lstat(beside.c_str(), &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid())
      return beside;
  }
  return os::writable_directory(os::Storage::state, kJournalDirectory);
}

/// Those of a `run` that was killed. A living one holds a lock on its own.
void remove_abandoned_notes(const fs::path& directory) {
  for (const fs::path& path : os::list_directory(directory)) {
    if (!path.filename().native().starts_with(kNotesPrefix)) continue;
    const os::Descriptor file = os::open_private_file(path, O_RDONLY);
    std::error_code gone;
    const bool is_new =
        fs::last_write_time(path, gone) > fs::file_time_type::clock::now() - std::chrono::hours(1);
    if (file && !is_new && flock(file.get(), LOCK_EX | LOCK_NB) == 0) unlink(path.c_str());
  }
}

/// False if there is no `run` to take it.
bool send(std::string_view tag, const Strings& texts) {
  if (os::variable(hook::kRunVariable).empty()) return false;
  const std::string joined = join(texts, "\n");
  const os::Descriptor file = os::open_private_file(os::variable(hook::kRunVariable), O_WRONLY | O_APPEND);
  return file && os::write_all(file.get(), join(split(joined, "\n"), "",
                                                [tag](auto line) { return cat(tag, line, '\n'); }));
}

}  // namespace

void deliver_notes(const Strings& notes) {
  if (!notes.empty() && !send(kNoteTag, notes)) os::say(join(notes, "\n"));
}

void deliver_note_once(std::string_view topic, const std::string& note) {
  if (!send(cat(kTopicTag, topic, '\t'), {note})) os::say(note);
}

void announce_cure(const std::string& name) { send(kCureTag, {name}); }

void spread_cure(const std::string& name) {
  const std::string channel = os::variable(hook::kRunVariable);
  if (channel.empty() || !os::is_plain_file(channel)) return;
  const os::Descriptor file =
      os::open_private_file(channel + kSpreadCuresEnding, O_WRONLY | O_APPEND | O_CREAT);
  if (file) os::write_all(file.get(), cat(name, '\t', fingerprint(os::real_path(".").native()), '\n'));
}

void deliver_advice(const Strings& advice) {
  if (!advice.empty() && !send(kAdviceTag, advice)) os::say(join(advice, "\n"));
}

void announce_nvcc_call() { send(kCallTag, {"called"}); }

void record_call(CallRecord call, const std::optional<fs::path>& mirror) {
  const fs::path notes = os::variable(hook::kRunVariable);
  call.run = text_after(notes.filename().native(), kNotesPrefix, "/");
  if (mirror) call.mirror = fingerprint(mirror->native());
  if (const auto directory = journal_directory(notes, mirror))
    Journal(*directory).append(format_record(call));
}

RunChannel::RunChannel(const fs::path& mirror, const Strings& command)
    : run_{{}, fingerprint(mirror.native()), without_secrets(shell_join(command)), unix_time(), {}, {}} {
  const auto directory = os::writable_directory(os::Storage::state, kJournalDirectory);
  if (!directory) return;
  remove_abandoned_notes(*directory);
  std::string path = *directory / cat(kNotesPrefix, "XXXXXX");
  reader_ = os::Descriptor(mkostemp(path.data(), O_CLOEXEC));
  if (!reader_) return;
  flock(reader_.get(), LOCK_EX | LOCK_NB);
  file_ = path;
  run_.id = file_.filename().native().substr(kNotesPrefix.size());
  const Journal journal(*directory);
  journal_hold_ = journal.hold();
  journal.append(format_record(run_));
}

RunChannel::~RunChannel() {
  if (!reader_) return;
  unlink(file_.c_str());
  unlink(cat(file_, kSpreadCuresEnding).c_str());
}

EnvironmentChanges RunChannel::variables() const {
  return {{hook::kRunVariable, reader_ ? std::optional(file_.native()) : std::nullopt},
          {kRunOriginVariable, cat(os::mark_file_time().count(), ' ', os::errors_of(getpid()))}};
}

void RunChannel::receive() {
  char block[4096];
  for (ssize_t count = 0; (count = read(reader_.get(), block, sizeof block)) > 0;)
    partial_line_.append(block, static_cast<std::size_t>(count));
  const std::size_t whole = partial_line_.rfind('\n') + 1;
  for (const std::string_view line : split(std::string_view(partial_line_).substr(0, whole), "\n")) {
    if (lines_seen_.emplace(line).second) take(line);
  }
  partial_line_.erase(0, whole);
}

void RunChannel::take(std::string_view line) {
  const std::string_view text = line.substr(line.find('\t') + 1);
  if (line.starts_with(kCallTag)) {
    messages_.saw_nvcc = true;
  } else if (line.starts_with(kCureTag)) {
    messages_.cures.emplace_back(text);
  } else if (line.starts_with(kAdviceTag)) {
    messages_.advice.emplace_back(text);
  } else if (line.starts_with(hook::kUnwatchedTag)) {
    messages_.unwatched.emplace_back(text);
  } else if (line.starts_with(kTopicTag)) {
    const std::size_t end = text.find('\t');
    if (lines_seen_.emplace(cat(kTopicTag, text.substr(0, end))).second) os::say(text.substr(end + 1));
  } else {
    os::say(text);
  }
}

void RunChannel::finish(int status) {
  run_.status = status;
  run_.wall = unix_time() - run_.start;
  if (reader_) Journal(file_.parent_path()).append(format_record(run_));
}

Build RunChannel::build() const {
  return gather_build(reader_ ? Journal(file_.parent_path()).read(run_.start) : Records(), run_);
}

}  // namespace shim::journal
