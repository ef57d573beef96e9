#include "policy/rules.hpp"

#include <set>

#include "base/quoting.hpp"
#include "command/nvcc_parser.hpp"
#include "command/words.hpp"

namespace shim::inline policy {
namespace {

constexpr std::string_view kPhaseNames[] = {"preprocess", "compile", "device-link", "link"};

/// Each item is cut into words as NVCC_APPEND_FLAGS is. With `any_value`, an option may lack its value.
Arguments read_arguments(const Value& value, bool any_value) {
  Strings words;
  const Option* open = nullptr;  // the last word, if that wants a value
  try {
    for (const Value& item : value.items()) {
      for (std::string& word : split_flags_variable(item.text())) {
        const bool forwards = open != nullptr && open->short_name.starts_with('X');  // its value is a flag
        if (any_value && open != nullptr && word.starts_with('-') && !forwards) words.emplace_back("*");
        open = forwards ? nullptr : find_option(word);
        if (open != nullptr && open->arity == Arity::flag) open = nullptr;
        words.push_back(std::move(word));
      }
    }
    if (any_value) words.emplace_back("*");
    Arguments arguments = parse_arguments(words);
    if (any_value && arguments.back().is_input()) arguments.pop_back();  // no option needed the last "*"
    return arguments;
  } catch (const Unparsable& error) {
    value.fail(cat("in '", value.key, "': ", error.what()));
  }
}

Arguments read_patterns(const Value& value) { return read_arguments(value, true); }

void read_conditions(Rule& rule, const Value& when) {
  for (const Value& entry : when.entries()) {
    if (entry.key == "cuda") {
      rule.cuda = VersionRange::parse(entry.text());
      if (!rule.cuda)
        entry.fail(cat("'", entry.text(), "' is not a range of releases; write it like \">=12.8 <13\""));
    } else if (entry.key == "phase") {
      for (const Value& item : entry.items()) {
        rule.phases.push_back(
            static_cast<Phase>(item.one_of({std::begin(kPhaseNames), std::end(kPhaseNames)})));
      }
    } else if (entry.key == "file") {
      for (const Value& item : entry.items()) rule.files.push_back(item.text());
    } else if (entry.key == "has") {
      rule.has = read_patterns(entry);
    } else if (entry.key == "lacks") {
      rule.lacks = read_patterns(entry);
    } else {
      entry.fail_unknown_key({"cuda", "phase", "file", "has", "lacks"});
    }
  }
}

void read_replacements(Rule& rule, const Value& replace) {
  for (const Value& entry : replace.entries()) {
    const Arguments patterns = read_patterns({Value::Kind::scalar, entry.place, "replace", entry.key});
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
      read_conditions(rule, entry);
    } else if (entry.key == "replace") {
      read_replacements(rule, entry);
    } else if (entry.key == "remove") {
      for (const Argument& pattern : read_patterns(entry)) rule.replacements.push_back({pattern, {}});
    } else if (entry.key == "add") {
      rule.additions = read_arguments(entry, false);
    } else {
      entry.fail_unknown_key({"name", "when", "replace", "remove", "add"});
    }
  }
  return rule;
}

std::string spell(const Argument& argument) { return join(argument.words, " "); }

std::string spell_list(const Arguments& arguments) {
  return cat('[', join(arguments, ", ", [](const Argument& argument) { return yaml_quote(spell(argument)); }),
             ']');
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
  Strings conditions;
  if (rule.cuda) conditions.push_back("cuda: " + yaml_quote(rule.cuda->spelling()));
  if (!rule.phases.empty()) {
    const auto name = [](Phase phase) { return kPhaseNames[static_cast<int>(phase)]; };
    conditions.push_back(cat("phase: [", join(rule.phases, ", ", name), ']'));
  }
  if (!rule.files.empty()) conditions.push_back(cat("file: [", join(rule.files, ", ", yaml_quote), ']'));
  if (!rule.has.empty()) conditions.push_back("has: " + spell_list(rule.has));
  if (!rule.lacks.empty()) conditions.push_back("lacks: " + spell_list(rule.lacks));

  Strings lines;
  if (!conditions.empty()) lines.push_back(cat("when: {", join(conditions, ", "), '}'));
  if (!rule.replacements.empty()) lines.emplace_back("replace:");
  std::set<std::string> keys;  // the first that matches wins, and YAML allows a key once
  for (const auto& [pattern, arguments] : rule.replacements) {
    if (!keys.insert(spell(pattern)).second) continue;
    const std::string key = yaml_quote(spell(pattern));
    const bool is_long = key.size() > 1000;  // YAML wants a key of over 1024 characters announced
    if (is_long) lines.push_back("  ? " + key);
    lines.push_back(cat("  ", is_long ? "" : key, ": ", spell_list(arguments)));
  }
  if (!rule.additions.empty()) lines.push_back("add: " + spell_list(rule.additions));
  return lines;
}

}  // namespace shim::inline policy
