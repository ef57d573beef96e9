#include "base/json.hpp"
#include "journal/analysis.hpp"

namespace shim::journal {
namespace {

double json_seconds(Duration time) {
  const auto milliseconds = std::max<std::int64_t>(time.count(), 0) / 1000;
  return static_cast<double>(milliseconds) / 1000;
}

Json change_json(const RecordedChange& change) { return {{"rule", change.rule}, {"reason", change.reason}}; }

Json step_json(const StepRecord& step) {
  return {{"step", step.kind},
          {"target", text_or_null(step.target)},
          {"start", json_seconds(step.start)},
          {"seconds", json_seconds(step.running())},
          {"waited_seconds", json_seconds(step.waited)},
          {"cpu_seconds", json_seconds(step.cpu)},
          {"peak_bytes", step.peak.bytes},
          {"restarts", step.restarts},
          {"remote", step.is_remote},
          {"pruned_percent", step.pruning.percent}};
}

Json pruning_json(const PruningTotal& pruning) {
  const auto fallback_json = [](const Fallback& fallback) {
    Json json = step_json(fallback.step);
    json["file"] = fallback.file;
    return json;
  };
  return {{"steps", pruning.steps},
          {"saved_seconds", json_seconds(pruning.saved)},
          {"fallbacks", json_array(pruning.fallbacks, fallback_json)}};
}

Json total_json(const StepTotal& total) {
  return {{"step", total.kind},
          {"target", text_or_null(total.target)},
          {"count", total.count},
          {"seconds", json_seconds(total.time)},
          {"peak_bytes", total.peak.bytes}};
}

Json suggestion_json(const Suggestion& suggestion) {
  return {{"setting", suggestion.setting},
          {"seconds", json_seconds(suggestion.saving)},
          {"reason", suggestion.reason}};
}

Json chain_json(const Analysis& analysis) {
  if (analysis.chain.empty()) return {};
  return {{"file", analysis.chain_file},
          {"seconds", json_seconds(analysis.chain_time)},
          {"steps", json_array(analysis.chain, step_json)}};
}

Json cores_json(const CoreUse& use) {
  if (use.cores == 0) return {};
  return {{"count", use.cores},
          {"busy_seconds", json_seconds(use.busy)},
          {"other_builds_seconds", json_seconds(use.with_other_builds)},
          {"idle_for_work_seconds", json_seconds(use.idle_for_work)},
          {"idle_for_memory_seconds", json_seconds(use.idle_for_memory)}};
}

Json call_json(const CallRecord& call) {
  return {{"file", call.file},
          {"output", call.output},
          {"status", call.status.value_or(0)},
          {"start", json_seconds(call.start)},
          {"seconds", json_seconds(call.wall - call.waited)},
          {"waited_seconds", json_seconds(call.waited)},
          {"cpu_seconds", json_seconds(call.cpu)},
          {"threads", call.threads},
          {"peak_bytes", call.peak.bytes},
          {"restarts", call.restarts},
          {"changes", json_array(call.changes, change_json)},
          {"compiler", call.is_host    ? "host"
                       : call.is_clang ? "clang"
                                       : "nvcc"}};
}

Json call_with_steps_json(const CallRecord& call) {
  Json json = call_json(call);
  json["steps"] = json_array(call.steps, step_json);
  return json;
}

/// One process of a trace, with as many tracks as its slices need to lie side by side.
class TrackGroup {
 public:
  TrackGroup(Json& events, int id, std::string name, std::string_view track_name)
      : events_(events), id_(id), name_(std::move(name)), track_name_(track_name) {}

  /// Moves to a track that is free for the `interval`. They must come in the order of their starts.
  void occupy(Interval interval) {
    const auto free = std::ranges::find_if(ends_, [&](Duration end) { return end <= interval.start; });
    track_ = static_cast<std::size_t>(free - ends_.begin());
    if (ends_.empty()) label("process_name", name_);
    if (free == ends_.end()) {
      label("thread_name", track_name_);
      ends_.emplace_back();
    }
    ends_[track_] = interval.end;
  }

  void draw(std::string_view name, std::string_view category, Interval interval, const Json& details) {
    events_.push_back({{"ph", "X"},
                       {"pid", id_},
                       {"tid", track_ + 1},
                       {"name", name},
                       {"cat", category},
                       {"ts", interval.start.count()},
                       {"dur", std::max(interval.end - interval.start, Duration()).count()},
                       {"args", details}});
  }

 private:
  void label(std::string_view kind, std::string_view name) {
    events_.push_back(
        {{"ph", "M"}, {"pid", id_}, {"tid", track_ + 1}, {"name", kind}, {"args", {{"name", name}}}});
  }

  Json& events_;
  int id_;
  std::string name_;
  std::string_view track_name_;
  std::vector<Duration> ends_;
  std::size_t track_ = 0;
};

void trace_calls(Json& events, const Build& build) {
  std::vector<CallRecord> calls = build.compiles;
  std::ranges::stable_sort(calls, {}, &CallRecord::start);
  TrackGroup jobs(events, 1, build.run ? build.run->command : "nvcc-shim", "job");
  for (const CallRecord& call : calls) {
    const Duration start = call.start - build.start;
    // The waits of a call with steps lie between those, and not at its start.
    const Duration waited = call.steps.empty() ? call.waited : Duration();
    jobs.occupy({start, start + call.wall});
    if (waited.count() > 0)
      jobs.draw(call.cores > 0 ? "waiting" : "waiting for memory", "wait", {start, start + waited},
                Json::object());
    jobs.draw(call.file, "compile", {start + waited, start + call.wall}, call_json(call));
  }
}

void trace_steps(Json& events, const Build& build) {
  std::vector<std::pair<StepRecord, const CallRecord*>> steps;
  for (const CallRecord& call : build.compiles) {
    if (call.cores == 0) continue;
    for (StepRecord& step : steps_of(call)) steps.emplace_back(std::move(step), &call);
  }
  std::ranges::stable_sort(steps, {},
                           [](const auto& entry) { return entry.first.start + entry.first.waited; });
  TrackGroup cores(events, 2, "steps", "core");
  TrackGroup cluster(events, 3, "steps on the cluster", "job");
  for (const auto& [step, call] : steps) {
    const Interval running{step.start + step.waited - build.start, step.start + step.wall - build.start};
    Json details = step_json(step);
    details["file"] = call->file;
    TrackGroup& group = step.is_remote ? cluster : cores;
    group.occupy(running);
    group.draw(step.target.empty() ? step.kind : cat(step.kind, ' ', step.target), "step", running, details);
  }
}

}  // namespace

std::string report_as_json(const Build& build) {
  const auto counted_change = [](const auto& entry) {
    Json change = change_json(entry.first);
    change["calls"] = entry.second;
    return change;
  };
  const Analysis analysis = analyse(build);
  return format_json({{"version", 1},
                      {"command", build.run ? Json(build.run->command) : Json()},
                      {"status", build.run && build.run->status ? Json(*build.run->status) : Json()},
                      {"start", json_seconds(build.start)},
                      {"seconds", json_seconds(build.wall)},
                      {"waited_seconds", json_seconds(build.waited)},
                      {"cpu_seconds", json_seconds(build.cpu)},
                      {"peak_bytes", build.peak.bytes},
                      {"other_calls", build.other_calls},
                      {"compiles", json_array(build.compiles, call_with_steps_json)},
                      {"changes", json_array(build.changes, counted_change)},
                      {"compiling_seconds", json_seconds(build.compiling)},
                      {"steps", json_array(analysis.totals, total_json)},
                      {"longest_chain", chain_json(analysis)},
                      {"cores", cores_json(analysis.cores)},
                      {"pruning", pruning_json(analysis.pruning)},
                      {"suggestions", json_array(analysis.suggestions, suggestion_json)}});
}

std::string report_as_trace(const Build& build) {
  Json events = Json::array();
  trace_calls(events, build);
  trace_steps(events, build);
  return format_json({{"displayTimeUnit", "ms"}, {"traceEvents", events}});
}

}  // namespace shim::journal
