#include "project/mirror_paths.hpp"

#include "command/gcc.hpp"
#include "command/words.hpp"
#include "passes/host_flags.hpp"
#include "project/mirror.hpp"
#include "project/toolkit_links.hpp"

namespace shim::project {
namespace {

passes::Change change_for_mirror(const gather::Setup& setup, std::string reason) {
  return {.rule = "intercept",
          .place = setup.policy.intercept.place,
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

passes::Change keep_mirror_out_of_program(const passes::Rewrite& rewrite, const gather::Setup& setup) {
  passes::Change change = change_for_mirror(setup, "the mirror's path would get into the program");
  const auto mirrors = gather::mirrors_in_force(setup.mirror);
  if (mirrors.empty() || setup.toolkit.root.empty()) return change;
  const std::string mirror = mirrors.front();
  const Arguments& arguments = rewrite.command.arguments;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const std::string& value = arguments[i].value;
    // CMake ends with a colon the path that it will replace on installing, and checks it then.
    if (!has_substring(value, mirror) || value.ends_with(':')) continue;
    if (!arguments[i].is("linker-options") && !has_substring(value, "-Wl,") &&
        !arguments[i].is("define-macro"))
      continue;
    Argument relocated = arguments[i];
    relocated.value = without_mirror(value, mirror, setup.toolkit);
    relocated.words.back() = without_mirror(relocated.words.back(), mirror, setup.toolkit);
    if (relocated.value != value) change.edits.push_back({i, {std::move(relocated)}});
  }
  return change;
}

passes::Change link_through_mirror(const passes::Rewrite& rewrite, const gather::Setup& setup) {
  const Command& command = rewrite.command;
  const Work& work = rewrite.work;
  const bool links = work.includes(Phase::link);
  if (command.driver != Driver::nvcc || work.is_cmake_probe || !(links || work.includes(Phase::device_link)))
    return {};
  passes::Change change = change_for_mirror(
      setup, "only the host linker may search the mirror, or its path gets into the program");
  // By -Xlinker it would come after the system's directories, but Clang warns of an -L in a compile.
  const bool is_clang = has_substring(passes::host_compiler_name(command, setup.toolkit), "clang");
  const OptionName to_linker = is_clang ? OptionName("linker-options") : OptionName("compiler-options");
  const auto search = [&](Arguments& arguments, const std::string& directory, const fs::path& mirror) {
    arguments.push_back(spell_for(command, "library-path", without_mirror(directory, mirror, setup.toolkit)));
    if (links) arguments.push_back(spell_for(command, to_linker, "-L" + directory));
  };

  const auto mirrors = gather::mirrors_in_force(setup.mirror);
  for (std::size_t i = 0; i < command.arguments.size() && !mirrors.empty() && !setup.toolkit.root.empty();
       ++i) {
    const Argument& argument = command.arguments[i];
    if (!argument.is("library-path") || !has_substring(argument.value, mirrors.front().native())) continue;
    Arguments replacement;
    for (const std::string_view item : split_list(argument.value)) {
      const std::string directory = unquote_item(item);
      if (lies_within(directory, mirrors.front())) {
        search(replacement, directory, mirrors.front());
      } else {
        replacement.push_back(spell_for(command, "library-path", directory));
      }
    }
    change.edits.push_back({i, std::move(replacement)});
  }
  if (const auto mirror = mirror_for_libraries(setup, command))
    search(change.additions, *mirror / "lib64", *mirror);
  return change;
}

}  // namespace shim::project
