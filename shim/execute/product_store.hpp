#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "plan/product.hpp"

// The records of what the shim has compiled, in a directory of the user's alone. An object is known by its
// content, so its record follows it into a static library, a copy or a compiler cache.

namespace shim::execute {

/// For a call that has succeeded. Throws an Error only if evidence would be lost.
void record_products(const Call& call, const passes::Rewrite& rewrite);

std::string key_of_object(std::string_view content);
/// A shared library goes by its place, size and time, so that no link has to read it.
std::string key_of_library(const fs::path& path, const FileStatus& status);

bool store_product(const std::string& key, const plan::Product& product);
/// Of several that have the key, the one that was made nearest to `path`, and then the last.
std::optional<plan::Product> find_product(const std::string& key, const fs::path& found_at);

std::string digest_of_sources(const plan::Product& product);

// Only a link near evidence looks at its objects. A place is a directory or a run.

bool flag_place(const std::string& place);
bool has_flagged_places();
bool is_flagged(const std::string& place);

/// Where the objects that links have compiled again are kept.
std::optional<fs::path> stand_in_directory();

}  // namespace shim::execute
