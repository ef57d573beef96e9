#pragma once

#include "base/effects.hpp"
#include "command/phases.hpp"
#include "facts/machine.hpp"

// What a link takes in, less the toolkit's own libraries. A cure of a link goes by their symbols.

namespace shim::cures {

class LinkedFiles {
 public:
  LinkedFiles(const Command& command, const Work& work, const Machine& machine);

  /// The symbols that start so in the objects and static libraries, defined or not.
  Strings symbols(std::string_view prefix) const;
  /// Those that the shared libraries export.
  Strings exports(std::string_view prefix) const;
  /// The shared libraries that may call `function`, and were linked without wrapping it.
  std::vector<fs::path> unwrapped_callers(const std::string& function) const;

 private:
  void add(std::string file);

  const Machine& machine_;
  Strings objects_;
  Strings libraries_;
};

/// An edited copy of an object or a static library.
struct LinkedCopy {
  std::optional<std::size_t> input;  ///< the argument that names the file; none if an -l finds it
  PlannedFile file;                  ///< by its name alone
};

/// The copies with which the linker merges the variables of C that the link defines more than once.
std::vector<LinkedCopy> copies_that_merge_variables(const Command& command, const Machine& machine);

}  // namespace shim::cures
