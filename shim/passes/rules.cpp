// The policy's own rules: remove, replace and add parsed arguments.

#include <list>
#include <map>
#include <set>

#include "command/nvcc_words.hpp"
#include "command/patterns.hpp"
#include "cures/diagnose.hpp"
#include "facts/change.hpp"
#include "facts/conditions.hpp"

namespace shim::passes {
namespace {

bool is_same(const Argument& one, const Argument& other) {
  return one.option == other.option && one.value == other.value;
}

/// A command's arguments, sorted by option and value too, so that a rule costs only what it may match and not
/// the length of a command that earlier rules have added to.
class IndexedArguments {
 public:
  /// Names an argument until it is replaced.
  using Slot = std::size_t;

  explicit IndexedArguments(Arguments arguments) : line_(1), end_of_command_line_(line_.begin()) {
    for (Argument& argument : arguments) {
      const bool stays_last = argument.origin.source == Origin::Source::append_variable;
      insert(stays_last ? line_.end() : end_of_command_line_, std::move(argument));
    }
  }
  IndexedArguments(const IndexedArguments&) = delete;

  const Argument& at(Slot slot) const { return *places_[slot]; }
  void add(Argument argument) { insert(end_of_command_line_, std::move(argument)); }

  void replace(Slot slot, const Arguments& substitutes) {
    for (const std::string& key : keys_of(at(slot))) index_[at(slot).option].erase({key, slot});
    for (const Argument& substitute : substitutes) insert(places_[slot], substitute);
    line_.erase(places_[slot]);
  }

  /// The occurrence that wins, of an option that the command has.
  const Argument& last(const Option* option) const {
    return *std::ranges::find(line_.rbegin(), line_.rend(), option, &Argument::option);
  }

  /// At least the slots in which `pattern` matches; for an option of which the last wins, all that have it.
  std::set<Slot> candidates(const Argument& pattern) const {
    std::set<Slot> slots;
    const auto entries = index_.find(pattern.option);
    if (entries == index_.end()) return slots;
    const bool takes_all = last_one_wins(pattern) || pattern.is("generate-code") || pattern.value.empty();
    for (const std::string& item : takes_all ? Strings{"*"} : items_of(pattern)) {
      const std::string start = item.substr(0, item.find_first_of("*?[\\"));
      for (auto entry = entries->second.lower_bound({start, 0}); entry != entries->second.end(); ++entry) {
        if (start == item ? entry->first != item : !entry->first.starts_with(start)) break;
        slots.insert(entry->second);
      }
    }
    return slots;
  }

  Arguments take() {
    line_.erase(end_of_command_line_);
    return {std::make_move_iterator(line_.begin()), std::make_move_iterator(line_.end())};
  }

 private:
  using Position = std::list<Argument>::iterator;

  void insert(Position before, Argument argument) {
    for (std::string& key : keys_of(argument))
      index_[argument.option].emplace(std::move(key), places_.size());
    places_.push_back(line_.insert(before, std::move(argument)));
  }

  static Strings keys_of(const Argument& argument) {
    if (!is_item_list(argument) || argument.value.empty()) return {argument.value};
    Strings keys = items_of(argument);
    for (const std::string_view item : split_list(argument.value))
      std::ranges::move(shell_words_in(item, *argument.option), std::back_inserter(keys));
    return keys;
  }

  std::list<Argument> line_;
  Position end_of_command_line_;  ///< an empty argument, before those of NVCC_APPEND_FLAGS
  std::vector<Position> places_;
  std::map<const Option*, std::set<std::pair<std::string, Slot>>> index_;
};

bool has_indexed_match(const Argument& pattern, const IndexedArguments& command) {
  const auto slots = command.candidates(pattern);
  if (last_one_wins(pattern) && slots.size() > 1)
    return take_match(pattern, command.last(pattern.option)).has_value();
  return std::ranges::any_of(slots,
                             [&](auto slot) { return take_match(pattern, command.at(slot)).has_value(); });
}

bool has_already(const Argument& addition, const IndexedArguments& command) {
  return std::ranges::any_of(command.candidates(addition),
                             [&](auto slot) { return is_same(command.at(slot), addition); });
}

/// CMake would take these for the compiler's own, and leave them out of the commands that need them.
bool misleads_cmake(const Argument& argument) {
  return argument.is(Meaning::include_path) || argument.is(Meaning::system_include) ||
         argument.is(Meaning::library_path) || argument.is(Meaning::library);
}

/// The parts of a rule that may bear on one slot, in the rule's order.
struct Bearing {
  std::vector<const Rule::Replacement*> replacements;
  std::vector<const Argument*> overriders;
};

/// What a rule makes of one argument; none if it leaves it alone.
std::optional<Arguments> replace(const Bearing& bearing, const Argument& argument) {
  std::optional<Arguments> rest;
  Arguments replacements;
  for (const Rule::Replacement* replacement : bearing.replacements) {
    if (rest && rest->empty()) break;
    if (auto left = take_match(replacement->pattern, rest ? rest->front() : argument)) {
      rest = std::move(left);
      replacements.insert(replacements.end(), replacement->arguments.begin(), replacement->arguments.end());
    }
  }
  // An added option overrides the build's own, with no warning from nvcc about the pair.
  const auto overrides = [&](const Argument* addition) {
    return addition->option == argument.option && addition->value != argument.value;
  };
  if (!rest)
    return std::ranges::any_of(bearing.overriders, overrides) ? std::optional(Arguments()) : std::nullopt;
  rest->insert(rest->end(), replacements.begin(), replacements.end());
  return rest->size() == 1 && is_same(rest->front(), argument) ? std::nullopt : rest;
}

AppliedChange follow_rule(const Rule& rule, IndexedArguments& command, Role role) {
  AppliedChange change{rule.name, rule.place, cat("the rule '", rule.name, "' matches"), {}, {}};
  std::map<IndexedArguments::Slot, Bearing> bearings;
  for (const Rule::Replacement& replacement : rule.replacements) {
    for (const auto slot : command.candidates(replacement.pattern))
      bearings[slot].replacements.push_back(&replacement);
  }
  for (const Argument& addition : rule.additions) {
    if (!last_one_wins(addition)) continue;
    for (const auto slot : command.candidates(addition)) bearings[slot].overriders.push_back(&addition);
  }

  for (const auto& [slot, bearing] : bearings) {
    const auto substitutes = replace(bearing, command.at(slot));
    if (!substitutes) continue;
    change.removed.push_back(command.at(slot));
    change.added.insert(change.added.end(), substitutes->begin(), substitutes->end());
    command.replace(slot, *substitutes);
  }

  // A rule may add one argument twice, so all are looked for before any is added.
  Arguments missing = rule.additions;
  std::erase_if(missing, [&](const Argument& addition) {
    return (role == Role::identification && misleads_cmake(addition)) || has_already(addition, command);
  });
  for (Argument& addition : missing) {
    change.added.push_back(addition);
    command.add(std::move(addition));
  }
  return change;
}

}  // namespace

Change follow_rules(const std::vector<Rule>& rules, const Call& call) {
  Change change;
  std::optional<IndexedArguments> indexed;
  const auto arguments = [&]() -> IndexedArguments& {
    return indexed ? *indexed : indexed.emplace(call.command.arguments);
  };
  const auto is_present = [&](const Argument& pattern) { return has_indexed_match(pattern, arguments()); };
  for (const Rule& rule : rules) {
    if (!holds(rule.when, call, is_present)) continue;
    AppliedChange part = follow_rule(rule, arguments(), call.role);
    if (!part.removed.empty() || !part.added.empty()) change.parts.push_back(std::move(part));
  }
  if (!change.parts.empty()) change.result = indexed->take();
  return change;
}

Change follow_policy_rules(const Call& call) { return follow_rules(call.policy().rules, call); }

Change ask_for_plain_diagnostics(const Call& call) {
  if (!call.wants_plain_diagnostics) return {};
  Rule rule;
  rule.name = "compat";
  for (const char* flag : cures::kDiagnosticStyles) {
    rule.replacements.push_back({plain_argument(flag), {}});
    rule.replacements.push_back({make_argument("compiler-options", flag), {}});
  }
  return follow_rules({rule}, call);
}

}  // namespace shim::passes
