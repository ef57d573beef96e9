#pragma once

#include "base/text.hpp"

// Reads the output of a failed compile or link, whichever tool wrote it.

namespace shim::cures {

/// One complaint that is no warning. Colours are gone, and every kind of quote is an apostrophe.
struct Diagnostic {
  std::string line;
  std::string context = {};  ///< the source lines and notes that follow it
};

std::vector<Diagnostic> read_diagnostics(std::string_view output);

/// What a row of the table answers. `*` is a wildcard throughout, and any one entry is enough.
struct Symptoms {
  /// What a compiler finds undeclared, or a linker undefined. `scope::name` is a member, and `-Wname` a
  /// warning that was made an error.
  Strings names = {};
  /// Identifiers anywhere in an error, its source line or its notes.
  Strings mentions = {};
  /// Headers that were not found, and libraries as `-lNAME`.
  Strings missing = {};
  /// Parts of an error's line. `{}` is a wildcard whose text is what was met.
  Strings messages = {};
};

/// The diagnostics of one failure, indexed so that asking about many rows stays cheap.
class Evidence {
 public:
  explicit Evidence(std::string_view output);

  /// The names, headers and so on that show the symptoms, each once; none if they are absent.
  Strings met(const Symptoms& symptoms) const;

 private:
  Strings lines_;
  Strings subjects_;  ///< sorted; a member also as `scope::name`
  Strings mentions_;  ///< sorted
  Strings missing_;   ///< sorted
};

/// Finds `pattern` anywhere in `line`. Gives the text at its `{}`, or else all that it matched.
std::optional<std::string_view> find_message(std::string_view pattern, std::string_view line);

}  // namespace shim::cures
