#pragma once

#include "facts/call.hpp"

namespace shim::inline facts {

/// What a call is for, by its command and by who has started it.
Role role_of(const Call& call);

}  // namespace shim::inline facts
