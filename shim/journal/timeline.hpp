#pragma once

#include "journal/records.hpp"

// What the times of calls and steps say together.

namespace shim::journal {

struct Interval {
  Duration start;
  Duration end;
};

/// For how long at least one of them lasts.
Duration time_covered(std::vector<Interval> intervals);

/// For how long some of a call's steps waited, and none ran.
Duration time_held_up(const std::vector<StepRecord>& steps);

/// A call without steps of its own counts as one, which is named after its compiler.
std::vector<StepRecord> steps_of(const CallRecord& call);

/// The longest step of each of a call's phases, in their order. No number of cores would make it shorter.
std::vector<StepRecord> chain_of(const CallRecord& call);

/// In core-seconds, from the first compile's start to the last one's end.
struct CoreUse {
  int cores = 0;
  Duration busy = {};
  Duration with_other_builds = {};
  Duration idle_for_memory = {};  ///< while steps waited
  Duration idle_for_work = {};    ///< while none did

  Duration whole() const { return busy + with_other_builds + idle_for_memory + idle_for_work; }
};

/// `beside` has the compiles of other builds, which share the cores.
CoreUse use_of_cores(const std::vector<CallRecord>& compiles, const std::vector<CallRecord>& beside);

}  // namespace shim::journal
