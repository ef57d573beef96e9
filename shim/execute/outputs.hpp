#pragma once

#include "os/held_output.hpp"
#include "plan/plan.hpp"

namespace shim::execute {

/// Checks what a call that succeeded has printed and written, and makes the plan's edits to it. Throws an
/// Error.
void edit_outputs(const plan::Plan& plan, os::Printed& printed);

}  // namespace shim::execute
