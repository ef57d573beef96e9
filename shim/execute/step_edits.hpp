#pragma once

#include "command/step.hpp"

namespace shim::execute {

// Edits of the intermediate files that one of nvcc's steps is about to read, or has written. They throw an
// Error.

void edit_step_input(const Strings& edits, const Step& step);
void edit_step_output(const Strings& edits, const Step& step);

}  // namespace shim::execute
