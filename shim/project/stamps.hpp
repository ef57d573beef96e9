#pragma once

#include "policy/layers.hpp"
#include "project/build_command.hpp"

namespace shim::project {

/// Renews the stamps of a build's directories that were built under another policy than they would get now.
/// An object that has no stamp is made older than its source.
class RenewedStamps {
 public:
  /// `stamps` is the directory of all stamps, and `layers` are those of the build's environment.
  RenewedStamps(const fs::path& stamps, const Layers& layers, const BuildCommand& build);

  /// After the build: sets back those in which it compiled nothing, since it was not meant for them.
  void set_back_unused() const;

 private:
  struct Renewal {
    fs::path stamp;
    std::string built_under;
    fs::file_time_type time;
  };
  struct Aged {
    fs::path note;
    std::string text;
    fs::file_time_type time;
  };

  void age_objects(const fs::path& stamp, const std::string& digest);

  std::vector<Renewal> renewals_;
  std::map<fs::path, Aged> aged_;
};

}  // namespace shim::project
