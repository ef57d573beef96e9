#pragma once

#include "base/path.hpp"
#include "base/text.hpp"

namespace shim::gather {

/// What a Clang prints for -### with these words.
std::string dry_run_of_clang(const fs::path& clang, const Strings& words);

}  // namespace shim::gather
