#pragma once

#include "base/effects.hpp"
#include "command/command.hpp"
#include "facts/era.hpp"
#include "policy/place.hpp"

namespace shim::inline facts {

/// Puts `replacement` where the argument at `index` stands.
struct Edit {
  std::size_t index;
  Arguments replacement = {};
};

/// A change that was made, as the user would like it explained.
struct AppliedChange {
  std::string rule;
  Place place;
  std::string reason;
  Arguments removed;
  Arguments added;
  bool affects_output = true;
};

/// What one pass wants done to a command, and why.
struct Change {
  std::string rule;  ///< the policy's key, or the name of one of its rules
  Place place;
  std::string reason = {};

  std::vector<Edit> edits = {};  ///< at most one for an index
  Arguments additions = {};

  std::string note = {};     ///< for the build's output, unless the policy is quiet
  std::string warning = {};  ///< for the build's output, always

  bool affects_output = true;       ///< and not only how long the build takes
  PlannedFiles files = {};          ///< that the new arguments name
  fs::path scratch_directory = {};  ///< the same for a directory that the call needs to itself
  Strings step_edits = {};          ///< to make to nvcc's intermediate files

  Era era = {};  ///< what it has found out

  std::map<fs::path, fs::path> stand_ins =
      {};  ///< each of the `files` that is an edited copy, and its original

  // For a pass of many changes, of which each has to see the last one's result. It makes them on a copy.
  std::vector<AppliedChange> parts = {};
  Arguments result = {};

  bool alters_command() const { return !edits.empty() || !additions.empty(); }

  /// Makes `argument` the only one of its option, in place of the last. Does nothing if it already is.
  void set_single(const Command& command, Argument argument);
  void remove_all(const Command& command, OptionName name);
};

AppliedChange apply_change(Change change, Command& command);

}  // namespace shim::inline facts
