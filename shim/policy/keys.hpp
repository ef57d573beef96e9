#pragma once

#include "base/path.hpp"
#include "command/command.hpp"
#include "policy/document.hpp"
#include "policy/policy.hpp"

namespace shim::inline policy {

/// Lays one top-level entry of a document over `policy`. A relative path in it starts at `base`.
void apply_entry(Policy& policy, const Value& entry, const fs::path& base);

/// Whether a value of `toolkit` is a release such as 12.8, or `none`, and not a toolkit of that name in
/// `base`.
bool names_release(const std::string& toolkit, const fs::path& base);

/// The whole policy as YAML, with each value's place in a comment.
std::string describe_policy(const Policy& policy);

/// Every key with a value, dotted: "targets.only".
std::vector<std::string_view> policy_keys();

/// As YAML; empty if there is no such key.
std::string setting_of(const Policy& policy, std::string_view key);

/// Differs wherever two policies can make a compiler write different files.
std::string output_digest(const Policy& policy, const Dialect& dialect);

}  // namespace shim::inline policy
