#pragma once

#include "policy/document.hpp"
#include "policy/policy.hpp"

namespace shim::inline policy {

/// Reads the value of `rules`. A rule takes the place of an earlier one of the same name.
void add_rules(std::vector<Rule>& rules, const Value& value);

/// Lines of YAML for all of a rule but its name.
Strings describe_rule(const Rule& rule);

}  // namespace shim::inline policy
