#pragma once

#include "base/json.hpp"
#include "base/path.hpp"

namespace shim::store {

/// Of the store's layout, and of its lock files.
inline constexpr int kFormat = 1;

/// What a prefix of the store is made of, exactly.
struct Lock {
  std::string kind;  ///< cuda or gcc
  std::string release;
  Strings libraries = {};
  Json packages = Json::array();  ///< each with its file and SHA-256, for the engine
};

/// Throws an Error for one that is damaged, or from a newer release.
Lock read_lock(const fs::path& file);
std::string format_lock(const Lock& lock);

/// The name of a package's directory in the engine's cache.
std::string cache_name(const Json& package);

}  // namespace shim::store
