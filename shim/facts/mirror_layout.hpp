#pragma once

#include <optional>

#include "base/path.hpp"

namespace shim::inline facts {

// The places in a mirror that a call has to know of. gather/mirror_record.hpp has the rest.

inline constexpr const char* kRecordDirectory = ".nvcc-shim";

/// In the mirror of a toolkit that `needs_mirror_as_root`: the real nvcc, which takes the directory above the
/// path that it was started by for its root.
inline constexpr const char* kRootedNvcc = "stock/nvcc";

/// In a mirror: the header, and the directory of a <stdc-predef.h> that includes it.
inline constexpr const char* kHostDefinesHeader = ".nvcc-shim/defines.h";

inline constexpr const char* kHostDefinesDirectory = ".nvcc-shim/include";

/// The search path that leads to it.
inline constexpr const char* kHostDefinesVariable = "CPATH";

inline fs::path record_of(const fs::path& mirror) { return mirror / kRecordDirectory / "mirror"; }

/// The directory of stamps that goes with a mirror of `run` or `env`.
inline fs::path stamps_beside(const fs::path& mirror) {
  return mirror.parent_path().parent_path() / "stamps";
}

/// The mirror whose header a path is.
inline std::optional<fs::path> mirror_of_header(std::string_view path) {
  if (!path.starts_with('/') || !path.ends_with(kHostDefinesHeader)) return std::nullopt;
  return fs::path(path).parent_path().parent_path();
}

/// The defines of that header, one a line, under a heading.
inline constexpr const char* kDefinesList = ".nvcc-shim/defines";

}  // namespace shim::inline facts
