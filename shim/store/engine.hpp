#pragma once

#include "base/json.hpp"
#include "base/path.hpp"

// The one program that solves, downloads and verifies: py-rattler, driven by engine.py.

namespace shim::store {

/// Adds the user's channel to a `request`, and has the engine fill `directory`/prefix. Returns its answer,
/// and throws an Error if that is one.
Json run_engine(Json request, const fs::path& directory);

/// The text of engine.py.
std::string_view engine_source();

}  // namespace shim::store
