#pragma once

#include "base/effects.hpp"
#include "gather/setup.hpp"

// Host and device code must see the same defines. A host compile that comes through the shim gets them as -D.
// Any other reads them from a header in the mirror, which it reaches in one of two ways:
//   - by -include, which stays in a configured tree;
//   - by <stdc-predef.h> on the search path of the environment, which works whatever the build does with its
//     flags. GCC reads that file before each source, and glibc's headers read it for Clang.
// Nothing keeps that header current while the shim is not running. So outside `run`, every compile gets the
// defines that the header has.

namespace shim::project {

/// In a mirror: the header, and the directory of a <stdc-predef.h> that includes it.
inline constexpr const char* kHostDefinesHeader = ".nvcc-shim/defines.h";
inline constexpr const char* kHostDefinesDirectory = ".nvcc-shim/include";
/// The search path that leads to it.
inline constexpr const char* kHostDefinesVariable = "CPATH";

/// Leaves the header untouched if it is current, since dependency files name it. Throws an Error.
void write_host_defines(const fs::path& mirror, const Policy& policy);

/// Whether this user's `run` or `env` has made the mirror, in a release that keeps track of it. Root, who
/// installs from a user's tree, must write nothing there.
bool is_stable_mirror(const fs::path& mirror);

/// The mirror whose header a path is.
std::optional<fs::path> mirror_of_header(std::string_view path);

/// Takes the header off the search path of a compile that is given the defines themselves.
EnvironmentChanges without_host_defines();

struct CallSetup {
  gather::Setup setup;
  std::string warning = {};
};

/// What holds for a call with these `words`, where that is not `setup`: it may name the mirror of a
/// configured tree, or the policy's defines may have been edited since the header was written.
std::optional<CallSetup> setup_for_call(const Strings& words, const gather::Setup& setup);

}  // namespace shim::project
