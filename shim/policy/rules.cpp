#include "policy/rules.hpp"

#include <set>

#include "base/quoting.hpp"
#include "command/command.hpp"
#include "policy/policy.hpp"

namespace shim::inline policy {
namespace {

void read_replacements(Rule& rule, const Value& replace) {
  for (const Value& entry : replace.entries()) {
    const Arguments patterns = read_arguments({Value::Kind::scalar, entry.place, "replace", entry.key}, true);
    if (patterns.size() != 1) entry.fail(cat("'", entry.key, "' must be exactly one argument to replace"));
    rule.replacements.push_back({patterns.front(), read_arguments(entry, false)});
  }
}

Rule read_rule(const Value& value) {
  Rule rule;
  rule.place = value.place;
  for (const Value& entry : value.entries()) {
    if (entry.key == "name") {
      rule.name = entry.text();
    } else if (entry.key == "when") {
      rule.when = read_condition(entry);
    } else if (entry.key == "replace") {
      read_replacements(rule, entry);
    } else if (entry.key == "remove") {
      for (const Argument& pattern : read_arguments(entry, true)) rule.replacements.push_back({pattern, {}});
    } else if (entry.key == "add") {
      rule.additions = read_arguments(entry, false);
    } else {
      entry.fail_unknown_key({"name", "when", "replace", "remove", "add"});
    }
  }
  return rule;
}

}  // namespace

void add_rules(std::vector<Rule>& rules, const Value& value) {
  std::map<std::string, std::size_t> positions;
  for (const Rule& rule : rules) positions.emplace(rule.name, positions.size());
  int count = 0;
  for (const Value& item : value.items()) {
    Rule rule = read_rule(item);
    ++count;
    if (rule.name.empty()) rule.name = cat(value.place.source, " #", count);
    const auto [position, is_new] = positions.emplace(rule.name, rules.size());
    (is_new ? rules.emplace_back() : rules[position->second]) = std::move(rule);
  }
}

Strings describe_rule(const Rule& rule) {
  Strings lines;
  if (!rule.when.parts.empty()) lines.push_back(cat("when: ", rule.when));
  if (!rule.replacements.empty()) lines.emplace_back("replace:");
  std::set<std::string> keys;  // the first that matches wins, and YAML allows a key once
  for (const auto& [pattern, arguments] : rule.replacements) {
    if (!keys.insert(join(pattern.words, " ")).second) continue;
    const std::string key = yaml_quote(join(pattern.words, " "));
    const bool is_long = key.size() > 1000;  // YAML wants a key of over 1024 characters announced
    if (is_long) lines.push_back("  ? " + key);
    lines.push_back(cat("  ", is_long ? "" : key, ": ", yaml_arguments(arguments)));
  }
  if (!rule.additions.empty()) lines.push_back("add: " + yaml_arguments(rule.additions));
  return lines;
}

}  // namespace shim::inline policy
