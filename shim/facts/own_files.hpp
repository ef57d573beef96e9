#pragma once

#include <string>
#include <vector>

#include "facts/call.hpp"

namespace shim::inline facts {

/// A call's sources and the project's headers that they name, whatever the conditions around those. They are
/// read once for all copies of the call.
const std::vector<OwnFile>& own_files(const Call& call);

/// Whether a line of those has a part that fits `pattern`, which must not start with a wildcard.
bool own_files_mention(const Call& call, const std::string& pattern);

}  // namespace shim::inline facts
