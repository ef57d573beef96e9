#pragma once

#include "base/format.hpp"
#include "plan/plan.hpp"

namespace shim::plan {

/// For people. The last line is the command, ready for a shell.
std::string explain(const Plan& plan, const Painter& paint);

std::string explain_as_json(const Plan& plan);

}  // namespace shim::plan
