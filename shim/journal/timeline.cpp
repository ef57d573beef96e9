#include "journal/timeline.hpp"

#include <map>

namespace shim::journal {
namespace {

struct StepCounts {
  int running = 0;
  int waiting = 0;
  int of_other_builds = 0;  ///< that run
};

std::vector<StepRecord> local_steps_of(const CallRecord& call) {
  std::vector<StepRecord> steps = steps_of(call);
  std::erase_if(steps, [](const StepRecord& step) { return step.is_remote; });
  return steps;
}

Interval run_of(const StepRecord& step) {
  const Duration end = step.start + step.wall;
  return {end - step.running(), end};
}

}  // namespace

Duration time_covered(std::vector<Interval> intervals) {
  std::ranges::sort(intervals, {}, &Interval::start);
  Duration covered = {};
  Duration reached = Duration::min();
  for (const auto& [start, end] : intervals) {
    covered += std::max(end - std::max(start, reached), Duration());
    reached = std::max(reached, end);
  }
  return covered;
}

Duration time_held_up(const std::vector<StepRecord>& steps) {
  std::vector<Interval> present;
  std::vector<Interval> running;
  for (const StepRecord& step : steps) {
    present.push_back({step.start, step.start + step.wall});
    running.push_back(run_of(step));
  }
  return time_covered(present) - time_covered(running);
}

std::vector<StepRecord> steps_of(const CallRecord& call) {
  if (!call.steps.empty()) return call.steps;
  return {{call.is_host    ? "host file"
           : call.is_clang ? "clang"
                           : "nvcc",
           "", call.start, call.wall, call.waited, call.cpu, call.peak, call.restarts}};
}

std::vector<StepRecord> chain_of(const CallRecord& call) {
  std::vector<StepRecord> steps = steps_of(call);
  std::ranges::stable_sort(steps, {}, &StepRecord::start);
  std::vector<StepRecord> chain;
  for (const StepRecord& step : steps) {
    const auto phase = std::ranges::find(chain, step.kind, &StepRecord::kind);
    if (phase == chain.end()) {
      chain.push_back(step);
    } else if (step.running() > phase->running()) {
      *phase = step;
    }
  }
  return chain;
}

CoreUse use_of_cores(const std::vector<CallRecord>& compiles, const std::vector<CallRecord>& beside) {
  CoreUse use;
  std::map<Duration, StepCounts> changes;
  for (const CallRecord& call : compiles) {
    use.cores = std::max(use.cores, call.cores);
    for (const StepRecord& step : local_steps_of(call)) {
      const auto [start, end] = run_of(step);
      ++changes[step.start].waiting;
      --changes[start].waiting;
      ++changes[start].running;
      --changes[end].running;
    }
  }
  if (changes.empty()) return use;

  const Duration first = changes.begin()->first;
  const Duration last = changes.rbegin()->first;
  for (const CallRecord& call : beside) {
    for (const StepRecord& step : local_steps_of(call)) {
      const auto [start, end] = run_of(step);
      ++changes[std::clamp(start, first, last)].of_other_builds;
      --changes[std::clamp(end, first, last)].of_other_builds;
    }
  }

  // Longer pauses lie between builds, and would only overflow the sums.
  constexpr Duration kLongestStretch = std::chrono::days(1);
  StepCounts counts;
  Duration since = first;
  for (const auto& [moment, change] : changes) {
    const Duration stretch = std::min(moment - since, kLongestStretch);
    int free = use.cores;
    const auto take = [&](int wanted) {
      const int taken = std::min(wanted, free);
      free -= taken;
      return stretch * taken;
    };
    use.busy += take(counts.running);
    use.with_other_builds += take(counts.of_other_builds);
    use.idle_for_memory += take(counts.waiting);
    use.idle_for_work += take(free);
    counts = {counts.running + change.running, counts.waiting + change.waiting,
              counts.of_other_builds + change.of_other_builds};
    since = moment;
  }
  return use;
}

}  // namespace shim::journal
