// The policy's own rules: remove, replace and add parsed arguments.

#include "nvcc/words.hpp"
#include "rewrite/passes.hpp"
#include "targets/gencode.hpp"

namespace shim {
namespace {

bool is_item_list(const Argument& argument) {
  return argument.option != nullptr && argument.option->arity == Arity::list && !argument.is("generate-code");
}

bool value_matches(const std::string& pattern, const std::string& value) {
  return pattern == value || matches_glob(pattern, value);
}

/// What is left of `argument` once the part that `pattern` matches is taken out; none if no part matches.
std::optional<Arguments> take_match(const Argument& pattern, const Argument& argument) {
  if (pattern.option != argument.option) return std::nullopt;
  if (pattern.is("generate-code")) {
    const auto wanted = parse_gencode(pattern.value);
    const auto given = parse_gencode(argument.value);
    if (wanted && given)
      return std::ranges::is_permutation(*wanted, *given) ? std::optional(Arguments()) : std::nullopt;
  }
  if (!is_item_list(argument)) {
    return value_matches(pattern.value, argument.value) ? std::optional(Arguments()) : std::nullopt;
  }
  const auto patterns = split_list(pattern.value);
  auto items = split_list(argument.value);
  const auto matched = std::erase_if(items, [&](std::string_view item) {
    return std::ranges::any_of(
        patterns, [&](auto one) { return value_matches(unquote_item(one), unquote_item(item)); });
  });
  if (matched == 0) return std::nullopt;
  return items.empty() ? Arguments() : Arguments{make_argument(*argument.option, join(items, ","))};
}

bool has_match(const Argument& pattern, const Command& command) {
  const bool last_wins = pattern.option != nullptr && pattern.option->arity == Arity::value;
  bool matches = false;
  for (const Argument& argument : command.arguments) {
    if (argument.option == pattern.option) matches = take_match(pattern, argument) || (matches && !last_wins);
  }
  return matches;
}

bool applies(const Rule& rule, const Command& command, const Context& context) {
  const auto is_present = [&](const Argument& pattern) { return has_match(pattern, command); };
  const auto is_done = [&](Phase phase) { return context.work.includes(phase); };
  const auto names_an_input = [&](const std::string& pattern) {
    return std::ranges::any_of(context.work.inputs, [&](const std::string& input) {
      return matches_glob(pattern, input) || matches_glob("*/" + pattern, input);
    });
  };
  return (!rule.cuda || rule.cuda->includes(context.toolkit.version)) &&
         (rule.phases.empty() || std::ranges::any_of(rule.phases, is_done)) &&
         (rule.files.empty() || std::ranges::any_of(rule.files, names_an_input)) &&
         std::ranges::all_of(rule.has, is_present) && std::ranges::none_of(rule.lacks, is_present);
}

/// CMake would take these for the compiler's own, and leave them out of the commands that need them.
bool misleads_cmake(const Argument& argument) {
  return argument.is("include-path") || argument.is("system-include") || argument.is("library-path") ||
         argument.is("library");
}

bool is_same(const Argument& one, const Argument& other) {
  return one.option == other.option && one.value == other.value;
}

/// What the rule makes of one argument; none if it leaves it alone.
std::optional<Arguments> replace(const Rule& rule, const Argument& argument) {
  std::optional<Arguments> rest;
  Arguments replacements;
  for (const auto& [pattern, arguments] : rule.replacements) {
    if (rest && rest->empty()) break;
    if (auto left = take_match(pattern, rest ? rest->front() : argument)) {
      rest = std::move(left);
      replacements.insert(replacements.end(), arguments.begin(), arguments.end());
    }
  }
  // An added option overrides the build's own, with no warning from nvcc about the pair.
  const auto overrides = [&](const Argument& addition) {
    return addition.option == argument.option && addition.option != nullptr &&
           addition.option->arity == Arity::value && addition.value != argument.value;
  };
  if (!rest)
    return std::ranges::any_of(rule.additions, overrides) ? std::optional(Arguments()) : std::nullopt;
  rest->insert(rest->end(), replacements.begin(), replacements.end());
  return rest->size() == 1 && is_same(rest->front(), argument) ? std::nullopt : rest;
}

}  // namespace

Change follow_rule(const Rule& rule, const Command& command, const Context& context) {
  if (!applies(rule, command, context)) return {};
  Change change{rule.name, rule.place, cat("the rule '", rule.name, "' matches")};
  Arguments missing = rule.additions;
  if (context.work.is_cmake_probe) std::erase_if(missing, misleads_cmake);
  for (std::size_t i = 0; i < command.arguments.size(); ++i) {
    if (auto replacement = replace(rule, command.arguments[i])) {
      change.edits.push_back({i, std::move(*replacement)});
    } else {
      std::erase_if(missing,
                    [&](const Argument& addition) { return is_same(addition, command.arguments[i]); });
    }
  }
  change.additions = std::move(missing);
  return change;
}

}  // namespace shim
