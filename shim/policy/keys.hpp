#pragma once

#include "base/path.hpp"
#include "policy/document.hpp"

namespace shim::inline policy {

/// Lays one top-level entry of a document over `policy`. A relative path in it starts at `base`.
void apply_entry(Policy& policy, const Value& entry, const fs::path& base);

/// Whether a value of `toolkit` is a release such as 12.8, and not a toolkit of that name in `base`.
bool names_release(const std::string& toolkit, const fs::path& base);

/// The whole policy as YAML, with each value's place in a comment.
std::string describe_policy(const Policy& policy);

/// Every key with a value, dotted: "targets.only".
std::vector<std::string_view> policy_keys();

}  // namespace shim::inline policy
