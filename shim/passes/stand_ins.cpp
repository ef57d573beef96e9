// written_for: a link takes the objects that were compiled again in its meaning.

#include "cures/linked_files.hpp"
#include "passes/passes.hpp"

namespace shim::passes {

Change use_stand_ins(const Call& call) {
  if (call.remade.empty()) return {};
  Change change{"written_for", call.policy().written_for.place,
                "the objects of one link must have one meaning"};
  const Command& command = call.command;
  Arguments searched_first;
  for (const cures::FoundLibrary& library : cures::find_libraries(call)) {
    if (const auto found = call.remade.find(library.path); found != call.remade.end())
      searched_first.push_back(command.spell(Meaning::library_path, found->second.parent_path()));
  }
  for (std::size_t i = 0; i < command.arguments.size(); ++i) {
    Argument argument = command.arguments[i];
    bool has_changed = false;
    for (const std::string& file : cures::files_in(command.arguments[i])) {
      const auto found = call.remade.find(file);
      if (found == call.remade.end()) continue;
      has_changed = true;
      argument = cures::with_file(argument, file, found->second);
    }
    Arguments replacement =
        argument.is(Meaning::library_path) ? std::exchange(searched_first, {}) : Arguments();
    if (!has_changed && replacement.empty()) continue;
    replacement.push_back(std::move(argument));
    change.edits.push_back({i, std::move(replacement)});
  }
  for (const auto& [original, copy] : call.remade) change.stand_ins[copy] = original;
  return change;
}

}  // namespace shim::passes
