#pragma once

#include "facts/call.hpp"

namespace shim::inline facts {

// The libraries whose headers a call would find, and those that the toolkit has.

/// None where the include path has no such library.
std::optional<Version> torch_version(const Call& call);
std::optional<Version> cccl_version(const Call& call);
std::optional<Version> opencv_version(const Call& call);

/// The call's -I, and then its -isystem.
std::vector<SearchEntry> include_path(const Command& command);
/// The -I, or else the -isystem, that leads to the toolkit's headers.
std::optional<SearchEntry> toolkit_include_entry(const Call& call);

/// The toolkit's directories of libraries that exist. The stubs of the driver's come last.
std::vector<fs::path> library_directories(const Facts& facts);
bool has_library(const Facts& facts, std::string_view name);

/// The mirror with the libraries that the call would miss in the toolkit's own tree.
std::optional<fs::path> mirror_for_libraries(const Call& call);

}  // namespace shim::inline facts
