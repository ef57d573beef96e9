#include "journal/records.hpp"

#include <span>

namespace shim {
namespace {

constexpr int kJournalVersion = 1;
constexpr std::size_t kLongestText = 512;
constexpr std::size_t kMostChanges = 32;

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
  void operator()(std::string_view name, int& count) { count = static_cast<int>(number(name, 1 << 16)); }
  void operator()(std::string_view name, ByteSize& size) { size.bytes = number(name, 1ULL << 48U); }
  void operator()(std::string_view name, Duration& time) {
    time = Duration(number(name, name == "start" ? 1ULL << 55U : 1ULL << 44U));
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

  /// The bounds are far beyond any real value, and keep sums over a whole journal from overflowing.
  std::uint64_t number(std::string_view name, std::uint64_t most) {
    const auto value = parse_number<std::uint64_t>(find(name).value_or("0"));
    is_sound_ &= value && *value <= most;
    return is_sound_ ? *value : 0;
  }

  std::span<const std::string_view> fields_;
  bool is_sound_ = true;
};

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

}  // namespace shim
