#pragma once

#include "facts/call.hpp"

namespace shim::execute {

/// Gives a link the era of its objects, and stand-ins for those that were compiled in another meaning.
/// `known` is what the call itself has shown. The project's objects and static libraries stay as they are.
///
/// True if it has changed the call. Throws an Error where one meaning cannot be had.
bool give_one_meaning(Call& call, const Era& known);

}  // namespace shim::execute
