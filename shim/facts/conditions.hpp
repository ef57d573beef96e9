#pragma once

#include "command/command.hpp"
#include "facts/call.hpp"
#include "policy/condition.hpp"

namespace shim::inline facts {

/// Whether a command has an argument that matches.
using ArgumentTest = std::function<bool(const Argument& pattern)>;

/// `has` stands in for a search of the call's own command.
bool holds(const Condition& condition, const Call& call, const ArgumentTest& has = {});

}  // namespace shim::inline facts
