#pragma once

#include "passes/rewrite.hpp"

namespace shim::plan {

// Make and Ninja rebuild an object when a file that it depends on is newer. So a compile's dependency file
// also names a stamp, which is renewed when the policy would make something else of that compile. A build
// directory has one stamp for nvcc and one for the host compiler, each with a record of the policy that it
// was last built under.

inline constexpr std::string_view kRecordEnding = ".built";

struct StampRecord {
  const Dialect* dialect;
  std::string digest;
  fs::path directory;
  fs::path mirror;  ///< that the tree holds on to, if it does
};

std::optional<StampRecord> parse_stamp_record(std::string_view text);

/// An object whose dependency file gets no stamp, or that has none, is noted in a directory with this ending
/// beside the stamp: by a link that reads as the digest of its policy and then its path.
inline constexpr std::string_view kObjectsEnding = ".objects";

/// Returns what goes into the call's dependency file, which may name its `files`. Adds the stamp, its record
/// and the note of the object to `records`.
std::optional<OutputEdit> plan_dependencies(const passes::Rewrite& rewrite, const PlannedFiles& files,
                                            PlannedFiles& records);

/// A linker's dependency file must name the project's files, and not the copies that a cure has linked.
std::optional<OutputEdit> restore_link_dependencies(const passes::Rewrite& rewrite);

}  // namespace shim::plan
