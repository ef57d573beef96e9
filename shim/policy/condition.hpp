#pragma once

#include "base/version.hpp"
#include "command/command.hpp"
#include "policy/document.hpp"

namespace shim::inline policy {

// `when:`, the one language of conditions for rules, cures and advice. facts/conditions.hpp judges them.

enum class Fact {
  // Releases, tested by a range.
  cuda,
  torch,
  cccl,
  opencv,
  gcc,
  clang,
  written_for,
  targets,
  // Words, tested by wildcard patterns. Any match is enough.
  phase,
  file,
  role,
  compiler,
  language,
  standard,
  migration,
  era,
  warps,
  source,
  word,
  setting,
  // Arguments.
  has,
  lacks,
  // Other conditions.
  all,
  any,
  negation,
};

/// By default, one that always holds.
struct Condition {
  Fact fact = Fact::all;
  std::optional<VersionRange> range = {};
  Strings patterns = {};
  Arguments arguments = {};
  std::vector<Condition> parts = {};
};

/// Reads a map whose entries must all hold. Throws an Error.
Condition read_condition(const Value& when);
/// As YAML, on one line.
std::string to_string(const Condition& condition);

/// Each item is cut into words as NVCC_APPEND_FLAGS is. In a pattern, an option may lack its value.
Arguments read_arguments(const Value& value, bool as_patterns);
std::string yaml_arguments(const Arguments& arguments);

}  // namespace shim::inline policy
