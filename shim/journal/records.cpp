#include "journal/records.hpp"

#include <cctype>
#include <span>

namespace shim::journal {
namespace {

constexpr int kJournalVersion = 1;
constexpr std::size_t kLongestText = 512;
constexpr std::size_t kMostChanges = 32;
constexpr std::size_t kMostSteps = 2048;

// The bounds are far beyond any real value, and keep sums over a whole journal from overflowing.
constexpr std::uint64_t kLatestStart = 1ULL << 55U;
constexpr std::uint64_t kLongestTime = 1ULL << 44U;
constexpr std::uint64_t kLargestSize = 1ULL << 48U;
constexpr std::uint64_t kLargestCount = 1U << 16U;

/// The one list of a record's fields, for writing and for reading.
template <class Call, class Visit>
void visit_call(Call& call, Visit& field) {
  field("run", call.run);
  field("mirror", call.mirror);
  field("file", call.file);
  field("output", call.output);
  field("start", call.start);
  field("status", call.status);
  field("wall", call.wall);
  field("waited", call.waited);
  field("cpu", call.cpu);
  field("peak", call.peak);
  field("peak_of_all", call.peak_of_all);
  field("threads", call.threads);
  field("restarts", call.restarts);
  field("change", call.changes);
  field("host", call.is_host);
  field("clang", call.is_clang);
  field("cached", call.is_cached);
  field("cores", call.cores);
  field("step", call.steps);
}

template <class Run, class Visit>
void visit_run(Run& run, Visit& field) {
  field("id", run.id);
  field("mirror", run.mirror);
  field("command", run.command);
  field("start", run.start);
  field("status", run.status);
  field("wall", run.wall);
}

std::string escape_field(std::string_view text) {
  return replace_all(replace_all(backslash_escape(text.substr(0, kLongestText), "\\"), "\t", "\\t"), "\n",
                     "\\n");
}

class FieldWriter {
 public:
  /// The line break comes first, so that a record cut off by a full disk does not spoil the next.
  explicit FieldWriter(std::string_view kind) : line_(cat('\n', kJournalVersion, '\t', kind)) {}

  std::string line() const { return line_ + "\t."; }

  void operator()(std::string_view name, const std::string& text) {
    if (!text.empty()) line_ += cat('\t', name, '=', escape_field(text));
  }
  void operator()(std::string_view name, std::int64_t number) {
    if (number > 0) (*this)(name, cat(number));
  }
  void operator()(std::string_view name, int number) { (*this)(name, std::int64_t{number}); }
  void operator()(std::string_view name, bool flag) { (*this)(name, flag ? 1 : 0); }
  void operator()(std::string_view name, Duration time) { (*this)(name, time.count()); }
  void operator()(std::string_view name, ByteSize size) {
    (*this)(name, static_cast<std::int64_t>(size.bytes));
  }
  void operator()(std::string_view name, std::optional<int> status) {
    if (status) (*this)(name, cat(*status));
  }
  void operator()(std::string_view name, const std::vector<RecordedChange>& changes) {
    for (const auto& [rule, reason] : std::span(changes).first(std::min(changes.size(), kMostChanges))) {
      if (rule.empty()) continue;  // its reason would be read as that of the one before
      (*this)(name, rule);
      (*this)("reason", reason);
    }
  }
  void operator()(std::string_view name, const std::vector<StepRecord>& steps) {
    for (const StepRecord& step : std::span(steps).first(std::min(steps.size(), kMostSteps)))
      (*this)(name, format_step(step));
  }

 private:
  std::string line_;
};

class FieldReader {
 public:
  explicit FieldReader(std::span<const std::string_view> fields) : fields_(fields) {}

  bool is_sound() const { return is_sound_; }

  void operator()(std::string_view name, std::string& text) {
    text = backslash_unescape(find(name).value_or(""));
  }
  void operator()(std::string_view name, int& count) {
    count = static_cast<int>(number(name, kLargestCount));
  }
  void operator()(std::string_view name, bool& flag) { flag = number(name, 1) != 0; }
  void operator()(std::string_view name, ByteSize& size) { size.bytes = number(name, kLargestSize); }
  void operator()(std::string_view name, Duration& time) {
    time = Duration(number(name, name == "start" ? kLatestStart : kLongestTime));
  }
  void operator()(std::string_view name, std::optional<int>& status) {
    if (find(name)) status = static_cast<int>(number(name, 255));
  }
  void operator()(std::string_view name, std::vector<RecordedChange>& changes) {
    for (const std::string_view field : fields_) {
      if (const auto rule = value_in(field, name)) changes.push_back({backslash_unescape(*rule), {}});
      if (const auto reason = value_in(field, "reason"); reason && !changes.empty())
        changes.back().reason = backslash_unescape(*reason);
    }
  }
  void operator()(std::string_view name, std::vector<StepRecord>& steps) {
    for (const std::string_view field : fields_) {
      const auto text = value_in(field, name);
      if (!text) continue;
      const auto step = parse_step(*text);
      is_sound_ &= step.has_value();
      if (step) steps.push_back(*step);
    }
  }

 private:
  static std::optional<std::string_view> value_in(std::string_view field, std::string_view name) {
    const bool is_named = field.starts_with(name) && field.substr(name.size()).starts_with('=');
    return is_named ? std::optional(field.substr(name.size() + 1)) : std::nullopt;
  }

  std::optional<std::string_view> find(std::string_view name) const {
    for (const std::string_view field : fields_) {
      if (const auto value = value_in(field, name)) return value;
    }
    return std::nullopt;
  }

  std::uint64_t number(std::string_view name, std::uint64_t most) {
    const auto value = parse_number<std::uint64_t>(find(name).value_or("0"));
    is_sound_ &= value && *value <= most;
    return is_sound_ ? *value : 0;
  }

  std::span<const std::string_view> fields_;
  bool is_sound_ = true;
};

/// What stands for a step's kind or target: a short word that needs no escapes.
std::string step_word(std::string_view text) {
  constexpr std::size_t kLongestWord = 16;
  const auto is_plain = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '+'; };
  return !text.empty() && text.size() <= kLongestWord && std::ranges::all_of(text, is_plain)
             ? std::string(text)
             : "-";
}

bool read_record(const std::vector<std::string_view>& fields, Records& records) {
  FieldReader reader(fields);
  if (fields[1] == "call") {
    CallRecord call;
    visit_call(call, reader);
    if (reader.is_sound()) records.calls.push_back(std::move(call));
  } else if (fields[1] == "run") {
    RunRecord run;
    visit_run(run, reader);
    if (reader.is_sound()) records.runs.push_back(std::move(run));
  }
  return reader.is_sound();
}

}  // namespace

std::string format_record(const CallRecord& call) {
  FieldWriter writer("call");
  visit_call(call, writer);
  return writer.line();
}

std::string format_record(const RunRecord& run) {
  FieldWriter writer("run");
  visit_run(run, writer);
  return writer.line();
}

std::string format_step(const StepRecord& step) {
  const auto count = [](Duration time) { return std::max(time, Duration()).count(); };
  return cat(step_word(step.kind), ',', step_word(step.target), ',', count(step.start), ',', count(step.wall),
             ',', count(step.waited), ',', count(step.cpu), ',', step.peak.bytes, ',', step.restarts, ',',
             step.is_remote ? 1 : 0, ',', static_cast<int>(step.pruning.state), ',', step.pruning.percent);
}

std::optional<StepRecord> parse_step(std::string_view text) {
  enum Part { kind, target, start, wall, waited, cpu, peak, restarts, remote, pruning, percent };
  const auto parts = split(text, ",");
  if (parts.size() <= remote) return std::nullopt;
  bool is_sound = true;
  const auto word = [&parts](Part part) {
    return step_word(parts[part]) == "-" ? "" : std::string(parts[part]);
  };
  const auto number = [&](Part part, std::uint64_t most) {
    const auto value = parse_number<std::uint64_t>(parts[part]);
    is_sound &= value && *value <= most;
    return value.value_or(0);
  };
  StepRecord step{word(kind),
                  word(target),
                  Duration(number(start, kLatestStart)),
                  Duration(number(wall, kLongestTime)),
                  Duration(number(waited, kLongestTime)),
                  Duration(number(cpu, kLongestTime)),
                  {number(peak, kLargestSize)},
                  static_cast<int>(number(restarts, kLargestCount)),
                  number(remote, 1) != 0};
  if (parts.size() > percent) {
    const auto state = std::min<std::uint64_t>(number(pruning, Pruning::failed), Pruning::failed);
    step.pruning = {static_cast<Pruning::State>(state), static_cast<int>(number(percent, 100))};
  }
  return is_sound ? std::optional(std::move(step)) : std::nullopt;
}

Records parse_journal(std::string_view text) {
  Records records;
  for (const std::string_view line : split(text, "\n")) {
    const auto fields = split(line, "\t");
    const int version = fields.size() >= 3 && fields.back() == "." ? parse_count(fields[0]).value_or(0) : 0;
    if (version > kJournalVersion) {
      ++records.too_new;
    } else if (version != kJournalVersion || !read_record(fields, records)) {
      ++records.damaged;
    }
  }
  return records;
}

}  // namespace shim::journal
