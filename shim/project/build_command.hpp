#pragma once

#include "base/path.hpp"
#include "base/text.hpp"

namespace shim::project {

/// What can be told of a build before it starts, from its command and the working directory.
class BuildCommand {
 public:
  /// `command` is empty for `env`.
  explicit BuildCommand(const Strings& command);

  const std::string& program() const { return program_; }
  const Strings& words() const { return words_; }
  bool is_known() const { return !program_.empty(); }

  /// Whether a word, also within a shell line, is or names a file called one of `names`.
  bool mentions(std::initializer_list<std::string_view> names) const;

  /// The program that tells the Python environment: the value of uv's or pip's --python, or else the
  /// command's.
  std::string python() const;

  /// The directories that its words name, such as those of `make -C` and `cmake --build`, by real path.
  const std::vector<fs::path>& named_directories() const { return named_; }
  /// Those and the working directory.
  std::vector<fs::path> directories() const;

 private:
  std::string program_;
  Strings words_;
  std::vector<fs::path> named_;
};

}  // namespace shim::project
