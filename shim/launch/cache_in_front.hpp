#pragma once

#include "util/environment.hpp"

namespace shim {

/// What a build's environment needs so that a ccache in front of the shim asks it to preprocess.
EnvironmentChanges variables_for_cache_in_front();

}  // namespace shim
