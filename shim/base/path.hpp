#pragma once

#include <algorithm>
#include <filesystem>

namespace shim::inline base {

namespace fs = std::filesystem;

/// Whether `path` is `directory` or lies under it.
inline bool lies_within(const fs::path& path, const fs::path& directory) {
  return std::mismatch(directory.begin(), directory.end(), path.begin(), path.end()).first == directory.end();
}

}  // namespace shim::inline base
