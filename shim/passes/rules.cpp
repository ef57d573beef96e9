// The policy's own rules: remove, replace and add parsed arguments.

#include <list>
#include <map>
#include <set>

#include "command/words.hpp"
#include "passes/passes.hpp"
#include "targets/gencode.hpp"

namespace shim::passes {
namespace {

bool is_item_list(const Argument& argument) {
  return argument.option != nullptr && argument.option->arity == Arity::list && !argument.is("generate-code");
}

bool last_one_wins(const Argument& argument) {
  return argument.option != nullptr && argument.option->arity == Arity::value;
}

/// What the items of a list stand for, or else the value.
Strings items_of(const Argument& argument) {
  if (!is_item_list(argument)) return {argument.value};
  Strings items;
  for (const std::string_view item : split_list(argument.value)) items.push_back(unquote_item(item));
  return items;
}

/// The shell cuts an item of -Xptxas and its kin again, at spaces. None if there is nothing to cut, or if
/// quotes or escapes keep the item together.
Strings shell_words_in(std::string_view item, const Option& option) {
  const std::string text = unquote_item(item);
  const bool is_cut = option.short_name.starts_with('X') && text.find_first_of(" \t") != std::string::npos &&
                      text.find_first_of("'\"\\") == std::string::npos && !has_substring(item, "\\ ");
  const auto words = split(is_cut ? std::string_view(text) : "", " \t");
  return {words.begin(), words.end()};
}

bool value_matches(const std::string& pattern, const std::string& value) {
  return pattern == value || matches_glob(pattern, value);
}

/// What is left of a list once the items or words that match are taken out; none if nothing matches.
std::optional<Strings> take_items(const Strings& patterns, const Argument& list) {
  const auto is_matched = [&patterns](const std::string& text, bool has_words) {
    // -O* must not reach from one word into the next.
    return std::ranges::any_of(patterns, [&](const std::string& pattern) {
      return (!has_words || contains(pattern, ' ')) && value_matches(pattern, text);
    });
  };
  Strings rest;
  bool has_matched = false;
  for (const std::string_view item : split_list(list.value)) {
    Strings words = shell_words_in(item, *list.option);
    if (is_matched(unquote_item(item), !words.empty())) {
      has_matched = true;
    } else if (std::erase_if(words, [&](const std::string& word) { return is_matched(word, false); }) > 0) {
      has_matched = true;
      std::ranges::transform(words, std::back_inserter(rest), quote_item);
    } else {
      rest.emplace_back(item);
    }
  }
  return has_matched ? std::optional(rest) : std::nullopt;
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
  const auto rest = take_items(items_of(pattern), argument);
  if (!rest) return std::nullopt;
  return rest->empty() ? Arguments() : Arguments{make_argument(*argument.option, join(*rest, ","))};
}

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

bool has_match(const Argument& pattern, const IndexedArguments& command) {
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

/// The conditions that do not look at options.
bool concerns(const Rule& rule, const Context& context) {
  const auto is_done = [&](Phase phase) { return context.work.includes(phase); };
  const auto names_an_input = [&](const std::string& pattern) {
    return std::ranges::any_of(context.work.inputs, [&](const std::string& input) {
      return matches_glob(pattern, input) || matches_glob("*/" + pattern, input);
    });
  };
  return (!rule.cuda || rule.cuda->includes(context.toolkit.version)) &&
         (rule.phases.empty() || std::ranges::any_of(rule.phases, is_done)) &&
         (rule.files.empty() || std::ranges::any_of(rule.files, names_an_input));
}

/// CMake would take these for the compiler's own, and leave them out of the commands that need them.
bool misleads_cmake(const Argument& argument) {
  return argument.is("include-path") || argument.is("system-include") || argument.is("library-path") ||
         argument.is("library");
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

AppliedChange follow_rule(const Rule& rule, IndexedArguments& command, const Work& work) {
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
    return (work.is_cmake_probe && misleads_cmake(addition)) || has_already(addition, command);
  });
  for (Argument& addition : missing) {
    change.added.push_back(addition);
    command.add(std::move(addition));
  }
  return change;
}

}  // namespace

std::vector<AppliedChange> follow_rules(const std::vector<Rule>& rules, Command& command,
                                        const Context& context) {
  std::vector<AppliedChange> changes;
  std::optional<IndexedArguments> indexed;
  const auto is_present = [&indexed](const Argument& pattern) { return has_match(pattern, *indexed); };
  for (const Rule& rule : rules) {
    if (!concerns(rule, context)) continue;
    if (!indexed) indexed.emplace(std::move(command.arguments));
    if (!std::ranges::all_of(rule.has, is_present) || std::ranges::any_of(rule.lacks, is_present)) continue;
    AppliedChange change = follow_rule(rule, *indexed, context.work);
    if (!change.removed.empty() || !change.added.empty()) changes.push_back(std::move(change));
  }
  if (indexed) command.arguments = indexed->take();
  return changes;
}

}  // namespace shim::passes
