// intercept: a build hands $(CUDA_HOME) to its compilers, and a program must not name the mirror that this
// is.

#include "command/nvcc_words.hpp"
#include "facts/change.hpp"
#include "facts/libraries.hpp"

namespace shim::passes {
namespace {

Change change_for_mirror(const Call& call, std::string reason) {
  return {.rule = "intercept",
          .place = call.policy().intercept.place,
          .reason = std::move(reason),
          .affects_output = false};
}

/// A linker's own -L stays, since it goes into no output and may need what the mirror adds.
std::string without_mirror(std::string text, const std::string& mirror, const Toolkit& toolkit) {
  constexpr std::string_view kKept = "-L\x01";
  text = replace_all(text, "-L" + mirror, kKept);
  for (const char* libraries : {"/stock/../lib64", "/stock/../lib", "/lib64", "/lib"})
    text = replace_all(text, cat(mirror, libraries), library_directory(toolkit).native());
  return replace_all(replace_all(text, mirror, toolkit.root.native()), kKept, "-L" + mirror);
}

}  // namespace

Change keep_mirror_out_of_program(const Call& call) {
  Change change = change_for_mirror(call, "the mirror's path would get into the program");
  const auto mirrors = call.facts->mirrors().in_force;
  if (mirrors.empty() || call.toolkit().root.empty()) return change;
  const std::string mirror = mirrors.front();
  const Arguments& arguments = call.command.arguments;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const std::string& value = arguments[i].value;
    // CMake ends with a colon the path that it will replace on installing, and checks it then.
    if (!has_substring(value, mirror) || value.ends_with(':')) continue;
    if (!arguments[i].is(Meaning::linker_flag) && !has_substring(value, "-Wl,") &&
        !arguments[i].is(Meaning::define))
      continue;
    Argument relocated = arguments[i];
    relocated.value = without_mirror(value, mirror, call.toolkit());
    relocated.words.back() = without_mirror(relocated.words.back(), mirror, call.toolkit());
    if (relocated.value != value) change.edits.push_back({i, {std::move(relocated)}});
  }
  return change;
}

Change link_through_mirror(const Call& call) {
  const Command& command = call.command;
  const Work& work = call.work;
  const bool links = work.includes(Phase::link);
  if (call.role == Role::identification || !(links || work.includes(Phase::device_link))) return {};
  Change change = change_for_mirror(
      call, "only the host linker may search the mirror, or its path gets into the program");
  // By -Xlinker it would come after the system's directories, but Clang warns of an -L in a compile.
  const bool is_clang = has_substring(host_compiler_name(command, call.toolkit()), "clang");
  const Meaning to_linker = is_clang ? Meaning::linker_flag : Meaning::host_flag;
  const auto search = [&](Arguments& arguments, const std::string& directory, const fs::path& mirror) {
    arguments.push_back(
        command.spell(Meaning::library_path, without_mirror(directory, mirror, call.toolkit())));
    if (links) arguments.push_back(command.spell(to_linker, "-L" + directory));
  };

  const auto mirrors = call.facts->mirrors().in_force;
  for (std::size_t i = 0; i < command.arguments.size() && !mirrors.empty() && !call.toolkit().root.empty();
       ++i) {
    const Argument& argument = command.arguments[i];
    if (!argument.is(Meaning::library_path) || !has_substring(argument.value, mirrors.front().native()))
      continue;
    Arguments replacement;
    for (const std::string_view item : split_list(argument.value)) {
      const std::string directory = unquote_item(item);
      if (lies_within(directory, mirrors.front())) {
        search(replacement, directory, mirrors.front());
      } else {
        replacement.push_back(command.spell(Meaning::library_path, directory));
      }
    }
    change.edits.push_back({i, std::move(replacement)});
  }
  if (const auto mirror = mirror_for_libraries(call)) search(change.additions, *mirror / "lib64", *mirror);
  return change;
}

}  // namespace shim::passes
