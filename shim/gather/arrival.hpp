#pragma once

#include "gather/setup.hpp"

namespace shim::gather {

/// A compiler that a build has started, before anything is known about the call.
struct Arrival {
  const Dialect* dialect;
  Invocation given;
  std::optional<fs::path> mirror = {};  ///< that it came through
  fs::path toolkit = {};                ///< an installed nvcc that the build has named by its path
  fs::path absent_nvcc = {};            ///< one that it has named, and that is not installed
};

/// `program` is the path of a host compiler or of an nvcc, which may be the shim or not be there.
Arrival arrival_of(const fs::path& program, Strings argv);

/// Why the shim must keep out of every call in this environment, if it must.
std::optional<std::string> reason_to_stand_aside();
/// The call as it came, to the real compiler. No policy is read.
Invocation as_it_came(const Arrival& arrival);

/// The one reading of the policy for a call. Throws an Error.
Setup setup_for(const Arrival& arrival, Layers flags = {});

/// The root of its absent nvcc; empty if there is none.
fs::path absent_toolkit_of(const Arrival& arrival);

}  // namespace shim::gather
