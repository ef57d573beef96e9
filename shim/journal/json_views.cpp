#include "journal/views.hpp"
#include "util/quoting.hpp"

namespace shim {
namespace {

std::string json_seconds(Duration time) {
  const auto milliseconds = std::max<std::int64_t>(time.count(), 0) / 1000;
  return cat(milliseconds / 1000, '.', cat(1000 + milliseconds % 1000).substr(1));
}

std::string change_members(const RecordedChange& change) {
  return cat("\"rule\": ", json_quote(change.rule), ", \"reason\": ", json_quote(change.reason));
}

std::string call_members(const CallRecord& call) {
  const auto change = [](const RecordedChange& one) { return cat('{', change_members(one), '}'); };
  return cat("\"file\": ", json_quote(call.file), ", \"output\": ", json_quote(call.output),
             ", \"status\": ", call.status.value_or(0), ", \"start\": ", json_seconds(call.start),
             ", \"seconds\": ", json_seconds(call.wall - call.waited),
             ", \"waited_seconds\": ", json_seconds(call.waited),
             ", \"cpu_seconds\": ", json_seconds(call.cpu), ", \"threads\": ", call.threads,
             ", \"peak_bytes\": ", call.peak.bytes, ", \"restarts\": ", call.restarts, ", \"changes\": [",
             join(call.changes, ", ", change), ']');
}

std::string trace_slice(std::string_view name, std::string_view category, std::size_t track, Duration start,
                        Duration length, std::string_view details) {
  return cat("{\"ph\": \"X\", \"pid\": 1, \"tid\": ", track + 1, ", \"name\": ", json_quote(name),
             ", \"cat\": \"", category, "\", \"ts\": ", start.count(),
             ", \"dur\": ", std::max<std::int64_t>(length.count(), 0), ", \"args\": {", details, "}}");
}

std::string trace_label(std::string_view kind, std::size_t track, std::string_view name) {
  return cat("{\"ph\": \"M\", \"pid\": 1, \"tid\": ", track + 1, ", \"name\": \"", kind,
             "\", \"args\": {\"name\": ", json_quote(name), "}}");
}

}  // namespace

std::string report_as_json(const Build& build) {
  const auto compile = [](const CallRecord& call) { return cat("\n    {", call_members(call), '}'); };
  const auto change = [](const auto& entry) {
    return cat("\n    {", change_members(entry.first), ", \"calls\": ", entry.second, '}');
  };
  return cat("{\n  \"version\": 1,\n  \"command\": ", build.run ? json_quote(build.run->command) : "null",
             ",\n  \"status\": ", build.run && build.run->status ? cat(*build.run->status) : "null",
             ",\n  \"start\": ", json_seconds(build.start), ",\n  \"seconds\": ", json_seconds(build.wall),
             ",\n  \"waited_seconds\": ", json_seconds(build.waited),
             ",\n  \"cpu_seconds\": ", json_seconds(build.cpu), ",\n  \"peak_bytes\": ", build.peak.bytes,
             ",\n  \"other_calls\": ", build.other_calls, ",\n  \"compiles\": [",
             join(build.compiles, ",", compile), "],\n  \"changes\": [", join(build.changes, ",", change),
             "]\n}\n");
}

std::string report_as_trace(const Build& build) {
  std::vector<CallRecord> calls = build.compiles;
  std::ranges::stable_sort(calls, {}, &CallRecord::start);
  Strings events = {trace_label("process_name", 0, build.run ? build.run->command : "nvcc-shim")};
  std::vector<Duration> track_ends;
  for (const CallRecord& call : calls) {
    const Duration start = call.start - build.start;
    const auto track = static_cast<std::size_t>(
        std::ranges::find_if(track_ends, [start](Duration end) { return end <= start; }) -
        track_ends.begin());
    if (track == track_ends.size()) {
      track_ends.emplace_back();
      events.push_back(trace_label("thread_name", track, "job"));
    }
    track_ends[track] = start + call.wall;
    if (call.waited.count() > 0)
      events.push_back(trace_slice("waiting for memory", "wait", track, start, call.waited, ""));
    events.push_back(trace_slice(call.file, "compile", track, start + call.waited, call.wall - call.waited,
                                 call_members(call)));
  }
  return cat("{\"displayTimeUnit\": \"ms\", \"traceEvents\": [\n", join(events, ",\n"), "\n]}\n");
}

}  // namespace shim
