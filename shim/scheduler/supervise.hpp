#pragma once

#include "journal/records.hpp"
#include "os/child.hpp"
#include "scheduler/slot.hpp"

namespace shim::scheduler {

/// The one for whom a program is supervised.
struct Observer {
  /// Gives the user a note. An urgent one is not silenced by `quiet`.
  std::function<void(const std::string& note, bool is_urgent)> tell;
  /// Whether the errors so far make it useless to go on.
  std::function<bool(std::string_view errors)> is_doomed = {};
};

/// How a call or a step went.
struct Outcome {
  os::Exit exit;  ///< of the last attempt, with the CPU time of all
  Duration waited = {};
  Duration last_run = {};     ///< how long the last attempt took
  ByteSize peak = {};         ///< of its processes together
  ByteSize peak_of_all = {};  ///< of all calls together, while this one ran
  int restarts = 0;
  std::vector<journal::StepRecord> steps = {};
  bool was_cut_short = false;  ///< because it was doomed
};

/// The outcome of a call that had the outcome `so_far` before its `latest` attempt.
Outcome add_attempt(const Outcome& so_far, Outcome latest);

/// Waits for the slot's turn, runs the program and watches it. It runs again when there is room if it had to
/// give way, and once more alone if it was killed. `name` stands for it in notes.
Outcome supervise(Slot& slot, const Invocation& invocation, Hold hold, const std::string& name,
                  const Observer& observer, bool explains_wait);

}  // namespace shim::scheduler
