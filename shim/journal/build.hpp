#pragma once

#include <set>

#include "journal/records.hpp"

namespace shim::journal {

/// The calls that a report is about, and their totals.
struct Build {
  std::optional<RunRecord> run;      ///< none if the calls are those of the whole journal
  std::vector<CallRecord> compiles;  ///< the slowest first
  std::vector<CallRecord> beside;    ///< the compiles of other builds since this one began
  int other_calls = 0;               ///< links and the like, which are not timed
  int host_calls = 0;                ///< of both kinds
  int failed = 0;
  int changed = 0;
  int restarts = 0;
  Duration start = {};
  Duration wall = {};
  Duration compiling = {};  ///< the part of `wall` in which a compile was under way
  Duration cpu = {};
  Duration waited = {};
  ByteSize peak;
  std::vector<std::pair<RecordedChange, int>>
      changes;                            ///< each with its number of calls, the commonest first
  std::set<std::string> compiled_before;  ///< the files of earlier builds

  bool has_nvcc_calls() const { return std::ssize(compiles) + other_calls > host_calls; }
};

/// The `run` that started last, if any.
std::optional<RunRecord> last_run(const Records& records);

/// The calls of `run`, or all of them.
Build gather_build(const Records& records, const std::optional<RunRecord>& run);

}  // namespace shim::journal
