#include "journal/build.hpp"

#include <functional>
#include <map>

#include "journal/secrets.hpp"
#include "journal/timeline.hpp"

namespace shim::journal {
namespace {

/// A build tool that clears the environment still leaves the mirror and the time to go by.
bool belongs_to(const CallRecord& call, const RunRecord& run) {
  if (!call.run.empty()) return call.run == run.id;
  return call.mirror == run.mirror && call.start >= run.start &&
         (!run.status || call.start <= run.start + run.wall);
}

void add_compile(Build& build, const CallRecord& call) {
  build.compiles.push_back(call);
  build.failed += call.status != 0 ? 1 : 0;
  build.restarts += call.restarts;
  build.cpu += call.cpu;
  build.waited += call.waited;
  build.peak = std::max({build.peak, call.peak, call.peak_of_all});
}

void set_span(Build& build) {
  Duration end = {};
  std::vector<Interval> intervals;
  build.start = build.run ? build.run->start : build.compiles.empty() ? Duration() : Duration::max();
  for (const CallRecord& call : build.compiles) {
    build.start = std::min(build.start, call.start);
    end = std::max(end, call.start + call.wall);
    intervals.push_back({call.start, call.start + call.wall});
  }
  build.compiling = time_covered(std::move(intervals));
  build.wall = build.run && build.run->status ? build.run->wall : std::max(end, build.start) - build.start;
}

}  // namespace

std::optional<RunRecord> last_run(const Records& records) {
  // From the back, since the record of its end follows that of its start.
  const auto last =
      std::ranges::max_element(records.runs.rbegin(), records.runs.rend(), {}, &RunRecord::start);
  return last == records.runs.rend() ? std::nullopt : std::optional(*last);
}

Build gather_build(const Records& records, const std::optional<RunRecord>& run) {
  Build build;
  build.run = run;
  if (run) build.run->command = without_secrets(run->command);  // earlier releases stored it whole
  std::map<RecordedChange, int> changes;
  for (const CallRecord& call : records.calls) {
    if (run && !belongs_to(call, *run)) {
      if (call.status == 0 && call.start < run->start) build.compiled_before.insert(call.file);
      if (call.status && call.start + call.wall > run->start) build.beside.push_back(call);
      continue;
    }
    build.host_calls += call.is_host ? 1 : 0;
    if (call.status) {
      add_compile(build, call);
    } else {
      ++build.other_calls;
    }
    build.changed += call.changes.empty() ? 0 : 1;
    for (const RecordedChange& change : std::set(call.changes.begin(), call.changes.end())) ++changes[change];
  }
  build.changes.assign(changes.begin(), changes.end());
  std::ranges::stable_sort(build.changes, std::greater(), [](const auto& entry) { return entry.second; });
  std::ranges::stable_sort(build.compiles, std::greater(),
                           [](const CallRecord& call) { return call.wall - call.waited; });
  set_span(build);
  return build;
}

}  // namespace shim::journal
