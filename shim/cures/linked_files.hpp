#pragma once

#include "facts/call.hpp"

namespace shim::cures {

// What a link takes in, less the toolkit's own libraries. A cure of a link goes by their symbols.

struct FoundLibrary {
  std::size_t position;  ///< of its -l among the others
  fs::path path;
};

/// For each -l, the files of its name in the first -L that has one, the shared library first.
std::vector<FoundLibrary> find_libraries(const Call& call);

bool is_shared_library(std::string_view path);

/// The objects and libraries that an argument names: an input, or those among the linker's flags.
Strings files_in(const Argument& argument);
/// The same argument with `other` in the place of one of those.
Argument with_file(Argument argument, const std::string& file, const fs::path& other);

/// Each object and library that the linker will read.
std::set<fs::path> files_of_link(const Call& call);

class LinkedFiles {
 public:
  explicit LinkedFiles(const Call& call);

  /// The symbols that start so in the objects and static libraries, defined or not.
  Strings symbols(std::string_view prefix) const;
  /// Those that the shared libraries export.
  Strings exports(std::string_view prefix) const;
  /// The shared libraries that may call `function`, and were linked without wrapping it.
  std::vector<fs::path> unwrapped_callers(const std::string& function) const;
  /// Whether one of them calls it through its cure.
  bool has_cured_caller(const std::string& function) const;

 private:
  /// Whether it is known to hand no `cudaDeviceProp` to these objects.
  bool keeps_results_to_itself(const std::string& library) const;
  bool is_cured(const std::string& library, const std::string& function) const;
  void add(std::string file);

  const Facts& facts_;
  Strings objects_;
  Strings libraries_;
};

/// An edited copy of an object or a static library.
struct LinkedCopy {
  std::optional<std::size_t> input;  ///< the argument that names the file; none if an -l finds it
  fs::path original;
  std::string text;
};

/// The copies with which the linker merges the variables of C that have these `names`. Any other that became
/// common could draw an unused member out of a library.
std::vector<LinkedCopy> copies_that_merge_variables(const Call& call, const Strings& names);

}  // namespace shim::cures
