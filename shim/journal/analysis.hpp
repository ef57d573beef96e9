#pragma once

#include "journal/build.hpp"
#include "journal/timeline.hpp"

// Where a build's time went, and what would make it shorter.

namespace shim::journal {

/// All steps of one kind for one target.
struct StepTotal {
  std::string kind;
  std::string target;
  int count = 0;
  Duration time = {};  ///< that they ran
  ByteSize peak = {};
};

struct Suggestion {
  std::string setting;
  Duration saving;  ///< of the time of all steps together, or of idle cores
  std::string reason;
};

/// A pruned step that failed, and ran again whole.
struct Fallback {
  std::string file;
  StepRecord step;
};

struct PruningTotal {
  int steps = 0;
  Duration saved = {};  ///< of CPU time; an estimate
  std::vector<Fallback> fallbacks;
};

struct Analysis {
  std::vector<StepTotal> totals;  ///< in the order of the phases, and then of the targets
  Duration step_time = {};
  int remote_steps = 0;
  std::string chain_file;
  std::vector<StepRecord> chain;  ///< the longest
  Duration chain_time = {};
  CoreUse cores;
  PruningTotal pruning;
  std::vector<Suggestion> suggestions;  ///< the best first
};

Analysis analyse(const Build& build);

}  // namespace shim::journal
