#pragma once

#include "os/files.hpp"
#include "scheduler/estimate.hpp"

namespace shim::scheduler {

/// What a file's steps took when it was last compiled.
///
/// A file is known by its name and that of its directory, since pip and packagers unpack to a new place each
/// time. One source that is built into several objects has an entry for each. The store is a hash table of
/// fixed size that needs no lock: a damaged or displaced entry only makes a file unseen.
class History {
 public:
  History(const std::optional<fs::path>& directory, const Strings& sources, const fs::path& output);

  /// Empty for an unseen file.
  Profile recall() const;
  void remember(const Profile& profile) const;

 private:
  os::Descriptor file_;
  std::uint64_t keys_[2] = {};  ///< with the output's name, and without
};

}  // namespace shim::scheduler
