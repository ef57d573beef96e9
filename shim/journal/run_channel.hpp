#pragma once

#include <set>

#include "base/effects.hpp"
#include "journal/build.hpp"
#include "os/files.hpp"

// How the calls of a build reach the `run` above them, whose stderr the build tool cannot swallow: by lines
// of a tag, a tab and a text, in one file.

namespace shim::journal {

/// Hands a call's notes to the `run` above it, which says each once, or prints them where there is none.
void deliver_notes(const Strings& notes);
/// The same for a note whose details vary: `run` says only the first on a `topic`.
void deliver_note_once(std::string_view topic, const std::string& note);
/// Tells `run` of a cure by which a call has succeeded.
void announce_cure(const std::string& name);
/// Has the later calls in this directory start with a cure.
void spread_cure(const std::string& name);
/// The same for advice on a failure, which `run` says last.
void deliver_advice(const Strings& advice);
void announce_nvcc_call();

/// Writes a call into the journal, as part of the `run` above it.
void record_call(CallRecord call, const std::optional<fs::path>& mirror);

/// What the calls have told, each thing once and in order.
struct Messages {
  bool saw_nvcc = false;
  Strings cures;
  Strings advice;
  Strings unwatched;  ///< programs that ran without the preloaded library
};

/// The receiving end, for as long as one `run` lasts.
class RunChannel {
 public:
  RunChannel(const fs::path& mirror, const Strings& command);
  RunChannel(const RunChannel&) = delete;
  ~RunChannel();

  /// What the build's environment needs for its calls to find the channel.
  EnvironmentChanges variables() const;
  /// Takes in what has arrived, and prints each note that is new.
  void receive();
  const Messages& messages() const { return messages_; }

  /// Records the end of the run.
  void finish(int status);
  /// What the journal has on this run.
  Build build() const;

 private:
  void take(std::string_view line);

  RunRecord run_;
  fs::path file_;
  os::Descriptor reader_;
  os::Descriptor journal_hold_;
  std::string partial_line_;
  std::set<std::string, std::less<>> lines_seen_;
  Messages messages_;
};

}  // namespace shim::journal
