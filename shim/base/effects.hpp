#pragma once

#include <map>

#include "base/path.hpp"
#include "base/text.hpp"

namespace shim::inline base {

// What is to be done to the machine, as values. Only os/ does it.

/// Variables to set, and those to unset (no value).
using EnvironmentChanges = std::map<std::string, std::optional<std::string>>;

struct Invocation {
  Strings argv;
  EnvironmentChanges environment = {};
  fs::path program = {};  ///< where it is not what argv[0] names
};

/// A line for a POSIX shell that does the same.
std::string to_string(const Invocation& invocation);

/// A file that a plan needs, and that is written only when the plan is executed.
struct PlannedFile {
  fs::path path;
  std::string text;
  bool is_link = false;  ///< then `text` is where it leads
};

using PlannedFiles = std::vector<PlannedFile>;

/// Where stdout and stderr lead to one file, both are held, in their order.
enum class Hold {
  nothing,
  everything,
  separately,   ///< everything, but never as one: stdout has the product, which holds no diagnostics
  as_one_text,  ///< for a probe: all as `output`, never on a terminal, and with no input
};

/// Puts text in place of other text.
struct Substitution {
  std::string from;
  std::string to;
  std::string in_lines_with = {};
};

/// What a client has to read differently in the output of a call that succeeded.
struct OutputEdit {
  std::string reason;
  std::vector<Substitution> substitutions = {};
  std::string first_error_line = {};
  std::string addition = {};  ///< goes at the end of `file`, or else of stdout
  fs::path file = {};
  std::string line_ending = {};  ///< goes at the end of the first line of `file` that no backslash continues
};

/// A library, and what has a program load it.
struct Preload {
  PlannedFile library;
  EnvironmentChanges environment;
};

}  // namespace shim::inline base
