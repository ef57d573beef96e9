#pragma once

#include "command/phases.hpp"
#include "facts/machine.hpp"

// What diagnosing and curing both ask of a call, be it nvcc's or a host compiler's.

namespace shim::cures {

struct SearchEntry {
  std::size_t index;  ///< of the argument, which may hold several
  fs::path path;
};

/// The directories or libraries that an option names, in order.
std::vector<SearchEntry> entries_of(const Command& command, OptionName name);

/// The -I, or else the -isystem, that leads to the toolkit's headers.
std::optional<SearchEntry> toolkit_include_entry(const Command& command, const Toolkit& toolkit,
                                                 const Machine& machine);

/// The toolkit's directories of libraries that exist. The stubs of the driver's come last.
std::vector<fs::path> library_directories(const Toolkit& toolkit, const Machine& machine);
bool has_library(const Toolkit& toolkit, const Machine& machine, std::string_view name);

/// Whether the call is nvcc's, or names the runtime library.
bool involves_cuda(const Command& command);

bool names_standard(const Command& command);
bool compiles_cxx(const Command& command, const Work& work);

}  // namespace shim::cures
