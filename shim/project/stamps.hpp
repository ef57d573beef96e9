#pragma once

#include "gather/setup.hpp"
#include "passes/rewrite.hpp"
#include "project/build_command.hpp"

// Make and Ninja rebuild an object when a file that it depends on is newer. So a compile's dependency file
// also names a stamp, which is renewed when the policy would make something else of that compile. A build
// directory has one stamp for nvcc and one for the host compiler, each with a record of the policy that it
// was last built under.

namespace shim::project {

/// Adds the stamp and its record to `files`, and returns what goes into the call's dependency file.
std::optional<OutputEdit> plan_dependencies(const passes::Rewrite& rewrite, const gather::Setup& setup,
                                            PlannedFiles& files);

/// Renews the stamps of a build's directories that were built under another policy than they would get now.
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
  std::vector<Renewal> renewals_;
};

/// The directory of stamps that goes with a mirror of `run` or `env`.
fs::path stamps_beside(const fs::path& mirror);

}  // namespace shim::project
