#pragma once

#include <chrono>

#include "base/effects.hpp"

namespace shim::os {

/// Leaves one that is right alone, so that nothing is rebuilt for it. Safe to race. Throws an Error.
void write_planned(const PlannedFile& file);

/// Like `write_planned`, in a directory whose files go when they have not been used for a month.
void write_cache_file(const PlannedFile& file);

/// Removes the entries of a directory that were last modified more than `age` ago.
void remove_older_than(std::chrono::days age, const fs::path& directory);

/// For files that nothing needs now, as on a full disk.
void write_where_possible(const PlannedFiles& files);

}  // namespace shim::os
