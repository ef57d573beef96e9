#pragma once

#include "facts/call.hpp"
#include "facts/change.hpp"

// What the Clang of a call knows, and the targets of its command.

namespace shim::inline facts {

/// The major one; 0 for another compiler.
int clang_version(const Call& call);

/// "CUDA 12.8", or "Clang 19 with CUDA 12.8".
std::string device_compiler_of(const Call& call);

/// What it would run for an empty file in the call's language, with the call's own word on where CUDA or ROCm
/// is.
std::string ask_clang(const Call& call, const Strings& words);

/// Those of the targets that it can build for.
Strings known_to_clang(const Call& call, Strings names);
Support support_of_clang(const Call& call);

/// Whether the call compiles device code, or links that of -fgpu-rdc.
bool builds_for_gpus(const Call& call);

/// The names that --offload-arch and its kin leave, each with the index of its argument.
std::vector<std::pair<std::string, int>> offload_archs(const Command& command);
void write_offload_archs(Change& change, const Command& command, const Strings& names);

// For CUDA. Clang makes a cubin for each target, so PTX never comes without one.
Requests read_clangs_targets(const Call& call);
void write_clangs_targets(Change& change, const Call& call, const Images& images);

}  // namespace shim::inline facts
