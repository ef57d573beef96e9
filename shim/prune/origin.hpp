#pragma once

#include <string>
#include <vector>

namespace shim::prune {

/// Follows the line markers of a preprocessed file, to tell a library's text from the rest.
class Origin {
 public:
  void follow(std::string_view marker);

  /// False for the project's files, and for cuda_runtime.h with all that it includes, whose names the
  /// compiler uses unasked.
  bool is_in_library() const { return is_in(File::library) || is_in(File::toolkit); }
  /// The toolkit's headers are nearly all device code.
  bool is_in_host_library() const { return is_in(File::library); }

 private:
  enum class File { own, prelude, toolkit, library };

  bool is_in(File file) const { return !files_.empty() && files_.back() == file; }
  File classify(std::string_view path, bool is_system_header);

  std::vector<File> files_;  ///< the open ones, but for the main file
  std::string_view main_file_;
  std::string_view toolkit_;  ///< its include directory
};

}  // namespace shim::prune
