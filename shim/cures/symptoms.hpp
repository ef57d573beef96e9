#pragma once

#include "base/text.hpp"

// Reads the output of a failed compile or link, whichever tool wrote it.

namespace shim::cures {

/// One complaint that is no warning. Colours are gone, and every kind of quote is an apostrophe.
struct Diagnostic {
  std::string line;
  std::string context = {};  ///< the source lines and notes that follow it
};

/// Its time and memory are bounded: it reads the first 16 MiB, keeps about 1 MiB each of lines and of
/// context, and cuts the middle out of a very long line.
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

  /// The names, headers and so on that show the symptoms, each once and demangled; none if they are absent.
  Strings met(const Symptoms& symptoms) const;

 private:
  std::vector<Strings> lines_;  ///< each in all its wordings, the best to show first
  Strings subjects_;            ///< sorted; a member also as `scope::name`
  Strings mentions_;            ///< sorted
  Strings missing_;             ///< sorted
};

struct MessageMatch {
  std::string_view whole;
  std::vector<std::string_view> captures;  ///< the text at each `{}`
};

/// Finds `pattern` anywhere in `line`. A wildcard takes as little as it can, but at the end all that is left.
std::optional<MessageMatch> match_message(std::string_view pattern, std::string_view line);

/// Likewise, and gives the text at its last `{}`, or else all that it matched.
std::optional<std::string_view> find_message(std::string_view pattern, std::string_view line);

}  // namespace shim::cures
