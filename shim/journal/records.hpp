#pragma once

#include "base/byte_size.hpp"
#include "base/duration.hpp"

// The journal's text. A record is a line of fields between tabs: the format's version, the kind of record,
// any number of NAME=VALUE, and a full stop that shows it to be whole. Times are in microseconds, and sizes
// in bytes.

namespace shim::journal {

struct RecordedChange {
  std::string rule;
  std::string reason;

  auto operator<=>(const RecordedChange&) const = default;
};

/// What steps.prune meant for a step. A host compile has `used` it if it includes what a pruned cicc wrote.
struct Pruning {
  enum State { none, used, failed };

  State state = none;
  int percent = 0;  ///< of cicc's input that was taken out

  bool operator==(const Pruning&) const = default;
};

/// One program that nvcc ran.
struct StepRecord {
  std::string kind;     ///< preprocess, cudafe++, cicc, ptxas, nvlink or host
  std::string target;   ///< such as 90a; empty for the host's steps
  Duration start = {};  ///< since 1970
  Duration wall = {};   ///< includes `waited`
  Duration waited = {};
  Duration cpu = {};
  ByteSize peak = {};
  int restarts = 0;
  bool is_remote = false;  ///< then its CPU time and memory are not known
  Pruning pruning = {};

  Duration running() const { return wall - std::min(waited, wall); }
  bool operator==(const StepRecord&) const = default;
};

struct CallRecord {
  std::string run;     ///< the ID of the `run` above it, if its environment said so
  std::string mirror;  ///< a digest of the path of the mirror that it came through
  std::string file;    ///< its sources, or what it links
  std::string output;
  Duration start = {};  ///< since 1970
  std::vector<RecordedChange> changes;
  bool is_host = false;   ///< a call of a host compiler, and not of nvcc
  bool is_clang = false;  ///< one of Clang for a GPU

  /// None for a call that was handed to nvcc with exec. It lacks all that follows too.
  std::optional<int> status;
  Duration wall = {};    ///< includes `waited`
  Duration waited = {};  ///< while none of its steps ran
  Duration cpu = {};
  ByteSize peak;
  ByteSize peak_of_all;  ///< of all concurrent calls together
  int threads = 0;
  int restarts = 0;
  int cores = 0;           ///< of the machine
  bool is_cached = false;  ///< it went through a compiler cache
  std::vector<StepRecord> steps;

  bool operator==(const CallRecord&) const = default;
};

/// Written when a `run` starts, and again when it ends.
struct RunRecord {
  std::string id;
  std::string mirror;
  std::string command;
  Duration start = {};
  std::optional<int> status;  ///< none until it ends
  Duration wall = {};

  bool operator==(const RunRecord&) const = default;
};

struct Records {
  std::vector<RunRecord> runs;
  std::vector<CallRecord> calls;
  int damaged = 0;
  int too_new = 0;
};

/// Long texts are cut short, so a record's size is bounded.
std::string format_record(const CallRecord& call);
std::string format_record(const RunRecord& run);

/// The value of a `step` field, which has no tab and no line break.
std::string format_step(const StepRecord& step);
std::optional<StepRecord> parse_step(std::string_view text);

/// Takes any text. Lines that are not records are counted and skipped, and unknown fields are ignored.
Records parse_journal(std::string_view text);

}  // namespace shim::journal
