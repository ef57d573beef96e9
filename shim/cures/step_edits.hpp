#pragma once

#include "base/text.hpp"

namespace shim::cures {

/// Names the edits that the cures of a call ask for, with spaces between them.
inline constexpr const char* kStepEditsVariable = "NVCC_SHIM_EDITS";

enum class StepMoment { before, after };

/// Edits the intermediate files that one of nvcc's steps is about to read, or has written. Throws an Error.
void edit_step_files(const Strings& edits, const Strings& step_argv, StepMoment moment);

}  // namespace shim::cures
