#pragma once

#include "policy/layers.hpp"

// What a mirror remembers, in its directory .nvcc-shim:
//   mirror     "nvcc-shim mirror 1", then a line for each layer of policy: optional, policy or set,
//              a space, and the layer's text, with a backslash written \\ and a newline \n
//   nvcc       a link to the real nvcc
//   policies/  copies of the policy files, for when the originals are gone
// That of `run` and `env` has more:
//   tuned/     records like the first, with the layers of one run that change no output
//   nvcc-shim  a link to the shim
//   defines*, include/, used, trees/, and a client's files: see those who write them

namespace shim::gather {

inline constexpr const char* kMirroredShim = ".nvcc-shim/nvcc-shim";
/// Set by `run` and `env`: a record in a mirror's tuned/, which counts in place of that mirror's own.
inline constexpr const char* kTunedRecordVariable = "NVCC_SHIM_RECORD";

bool is_mirror(const fs::path& directory);
/// The mirror that `program`, or any link on the way from it, lies in.
std::optional<fs::path> mirror_holding(fs::path program);

/// Throws an Error if the record is damaged or from a newer release.
Layers read_mirror_layers(const fs::path& mirror);
void write_mirror_layers(const fs::path& mirror, const Layers& layers, const Policy& policy);

fs::path copies_of(const fs::path& mirror);
fs::path tuned_record_of(const fs::path& mirror, const Layers& layers);

/// The text of the record.
std::string format_mirror_record(const Layers& layers);

}  // namespace shim::gather
