#pragma once

#include "base/format.hpp"
#include "journal/build.hpp"

namespace shim::journal {

/// One line.
std::string summarise(const Build& build);

std::string report_as_text(const Build& build, const Painter& paint);
std::string report_as_json(const Build& build);

/// In the Trace Event format, which Perfetto opens. Calls that overlap get a track each, and so do steps.
std::string report_as_trace(const Build& build);

}  // namespace shim::journal
