// defines: the policy's macros, unless the build has its own word on them.

#include <set>

#include "facts/call.hpp"
#include "facts/change.hpp"
#include "facts/mirror_layout.hpp"
#include "hook/protocol.hpp"

namespace shim::passes {
namespace {

/// Calls `visit` with the name of each macro that the build defines or undefines.
template <class Visit>
void for_each_macro(const Command& command, Visit visit) {
  bool follows_flag = false;
  for (const Argument& argument : command.arguments) {
    if (argument.is(Meaning::define) || argument.is(Meaning::undefine)) {
      for (const std::string& item : values_of(argument)) visit(macro_name(item));
    }
    for (const std::string& word : host_words(argument)) {
      if (word == "-Xpreprocessor") continue;
      for (const std::string_view part : split(word, word.starts_with("-Wp,") ? "," : " ")) {
        if (follows_flag) visit(macro_name(part));
        if (part.starts_with("-D") || part.starts_with("-U")) visit(macro_name(part.substr(2)));
        follows_flag = part == "-D" || part == "-U";
      }
    }
  }
}

}  // namespace

Change add_defines(const Call& call) {
  if (call.policy().defines.empty() || call.work.sources == 0) return {};
  std::set<std::string, std::less<>> decided;
  for_each_macro(call.command, [&decided](std::string_view name) { decided.emplace(name); });
  Change change{"defines", {}, "the policy defines it, and the build does not"};
  for (const auto& [definition, place] : call.policy().defines) {
    if (decided.contains(macro_name(definition))) continue;
    if (change.additions.empty()) change.place = place;
    change.additions.push_back(call.command.spell(Meaning::define, definition));
  }
  return change;
}

// The policy's -D have taken its place, and it would undo the build's own -U.
Change drop_defines_header(const Call& call) {
  Change change{"defines", {"the mirror"}, "this compile is given the defines themselves"};
  change.affects_output = false;
  const Arguments& arguments = call.command.arguments;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    if (arguments[i].is(Meaning::forced_include) && mirror_of_header(arguments[i].value))
      change.edits.push_back({i});
  }
  return change;
}

// In a shell that has evaluated `env`, nothing takes a define away from host files.
Change warn_of_lone_undefine(const Call& call) {
  if (!call.facts->variable(hook::kCatchVariable).empty() ||
      !has_substring(call.facts->variable(kHostDefinesVariable), kHostDefinesDirectory))
    return {};
  for (const Argument& argument : call.command.arguments) {
    const auto is_named = [&argument](const auto& define) {
      return macro_name(define.value) == argument.value;
    };
    if (!argument.is(Meaning::undefine) || std::ranges::none_of(call.policy().defines, is_named)) continue;
    return {.rule = "defines",
            .place = {},
            .warning =
                cat("the build's -U", argument.value, " does not reach the policy's define in host files; ",
                    "build under 'nvcc-shim run', or set 'intercept: on'")};
  }
  return {};
}

}  // namespace shim::passes
