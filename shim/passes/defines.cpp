// defines: the policy's macros, unless the build has its own word on them.

#include <set>

#include "command/gcc.hpp"
#include "command/words.hpp"
#include "passes/host_flags.hpp"
#include "passes/passes.hpp"

namespace shim::passes {
namespace {

/// Calls `visit` with the name of each macro that the build defines or undefines.
template <class Visit>
void for_each_macro(const Command& command, Visit visit) {
  for (const Argument& argument : command.arguments) {
    if (argument.is("define-macro") || argument.is("undefine-macro")) {
      for (const std::string_view item : split_list(argument.value)) visit(macro_name(unquote_item(item)));
    }
    bool follows_flag = false;
    for (const std::string& word : host_words(argument)) {
      for (const std::string_view part : split(word, word.starts_with("-Wp,") ? "," : " ")) {
        if (follows_flag) visit(macro_name(part));
        if (part.starts_with("-D") || part.starts_with("-U")) visit(macro_name(part.substr(2)));
        follows_flag = part == "-D" || part == "-U";
      }
    }
  }
}

}  // namespace

Change add_defines(const Command& command, const Context& context) {
  if (context.policy.defines.empty() || context.work.sources == 0) return {};
  std::set<std::string, std::less<>> decided;
  for_each_macro(command, [&decided](std::string_view name) { decided.emplace(name); });
  Change change{"defines", {}, "the policy defines it, and the build does not"};
  for (const auto& [definition, place] : context.policy.defines) {
    if (decided.contains(macro_name(definition))) continue;
    if (change.additions.empty()) change.place = place;
    change.additions.push_back(spell_for(command, "define-macro", definition));
  }
  return change;
}

}  // namespace shim::passes
