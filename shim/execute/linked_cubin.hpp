#pragma once

#include "facts/call.hpp"

namespace shim::execute {

/// One object of the new scheduling, even the device runtime's, has a device link lose lock step for all.
/// If that has hit a function that relies on it, this removes what the call has made, and throws an Error.
void check_linked_cubins(const Call& call);

}  // namespace shim::execute
