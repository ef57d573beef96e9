#pragma once

#include "journal/records.hpp"
#include "os/files.hpp"

namespace shim::journal {

/// In the user's state directory.
inline constexpr const char* kJournalDirectory = "journal";

/// The record of a user's calls. Any number of processes may append at once, and failing to is no error.
/// A full file replaces the one before it, so there are two, and more only for as long as a run needs them.
class Journal {
 public:
  static constexpr ByteSize kFileLimit = mebibytes(4);
  static constexpr std::size_t kMostEarlierFiles = 126;

  explicit Journal(fs::path directory) : directory_(std::move(directory)) {}

  void append(std::string_view record) const;
  /// Leaves out the files that have nothing from `since` on.
  Records read(Duration since = {}) const;

  /// Keeps all that is written while the descriptor is open, until the journal next fills up after that.
  os::Descriptor hold() const;

 private:
  void rotate() const;
  os::Descriptor open_directory() const;
  std::vector<fs::path> earlier_files() const;

  fs::path directory_;
};

}  // namespace shim::journal
