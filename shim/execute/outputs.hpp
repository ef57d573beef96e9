#pragma once

#include "os/held_output.hpp"
#include "plan/plan.hpp"

namespace shim::execute {

/// Makes the plan's edits to what a call that succeeded has printed and written. Throws an Error.
void edit_outputs(const plan::Plan& plan, os::Printed& printed);

}  // namespace shim::execute
