#include "facts/change.hpp"

namespace shim::inline facts {

void Change::set_single(const Command& command, Argument argument) {
  std::vector<Edit> removals;
  for (std::size_t i = 0; i < command.arguments.size(); ++i) {
    if (command.arguments[i].option == argument.option) removals.push_back({i});
  }
  if (removals.empty()) return additions.push_back(std::move(argument));
  const Argument& winner = command.arguments[removals.back().index];
  // The variable is not enough, since older toolkits ignore it.
  if (winner.value == argument.value && winner.origin.source != Origin::Source::ccbin_variable) {
    removals.pop_back();
  } else {
    removals.back().replacement.push_back(std::move(argument));
  }
  edits.insert(edits.end(), removals.begin(), removals.end());
}

void Change::remove_all(const Command& command, OptionName name) {
  for (std::size_t i = 0; i < command.arguments.size(); ++i) {
    if (command.arguments[i].is(name)) edits.push_back({i});
  }
}

AppliedChange apply_change(Change change, Command& command) {
  AppliedChange applied{std::move(change.rule), std::move(change.place), std::move(change.reason), {}, {},
                        change.affects_output};
  const auto note_added = [&applied](Argument& argument) {
    argument.origin = {};
    applied.added.push_back(argument);
  };
  if (!change.edits.empty()) {
    std::ranges::sort(change.edits, {}, &Edit::index);
    Arguments result;
    result.reserve(command.arguments.capacity() + change.edits.size());
    auto edit = change.edits.begin();
    for (std::size_t i = 0; i < command.arguments.size(); ++i) {
      if (edit == change.edits.end() || edit->index != i) {
        result.push_back(std::move(command.arguments[i]));
        continue;
      }
      applied.removed.push_back(std::move(command.arguments[i]));
      for (Argument& argument : (edit++)->replacement) {
        note_added(argument);
        result.push_back(std::move(argument));
      }
    }
    command.arguments = std::move(result);
  }
  for (Argument& argument : change.additions) {
    note_added(argument);
    command.add(std::move(argument));
  }
  return applied;
}

}  // namespace shim::inline facts
