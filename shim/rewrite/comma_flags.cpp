// host.flags: GCC's flags with commas in them, which a build has put whole into -Xcompiler or -Xlinker.

#include "rewrite/host_words.hpp"
#include "rewrite/passes.hpp"

namespace shim {
namespace {

/// GCC and ld refuse these without their lists, so no valid call is misread.
bool takes_list(std::string_view flag) {
  constexpr std::string_view kFlags[] = {"-Wl", "-Wp", "-Wa"};
  return contains(kFlags, flag.substr(0, flag.find(',')));
}

/// As in -fsanitize=address,undefined, whose second half GCC would take for a file.
bool is_next_sanitizer(std::string_view flag, std::string_view item) {
  return flag.starts_with("-f") && has_substring(flag, "sanitize") && !item.starts_with('-');
}

/// The flags that a value stands for; none if nvcc's cutting it at every comma does no harm.
std::optional<Strings> flags_cut_apart(std::string_view value) {
  if (value.find_first_of("\\\"'") != std::string_view::npos) return std::nullopt;  // the build has quoted it
  Strings flags;
  bool is_harmed = false;
  for (const std::string_view word : split(value, " \t")) {
    const std::size_t first = flags.size();
    for (const std::string_view item : split(word, ",")) {
      if (flags.size() > first && (takes_list(flags.back()) || is_next_sanitizer(flags.back(), item))) {
        flags.back() += cat(',', item);
        is_harmed = true;
      } else {
        flags.emplace_back(item);
      }
    }
  }
  return is_harmed ? std::optional(flags) : std::nullopt;
}

}  // namespace

Change rejoin_comma_flags(const Command& command, const Context& context) {
  if (!translates_host_flags(context)) return {};
  Change change{"host.flags", context.policy.host.flags.place, "nvcc would cut a flag apart at its commas"};
  for (std::size_t i = 0; i < command.arguments.size(); ++i) {
    const Argument& argument = command.arguments[i];
    if (!argument.is("compiler-options") && !argument.is("linker-options")) continue;
    const auto flags = flags_cut_apart(argument.value);
    if (!flags) continue;
    Edit& edit = change.edits.emplace_back(Edit{i});
    for (const std::string& flag : *flags) {
      // `translate_linker_flags` comes next, and keeps a -Wl, beside the files that it governs.
      edit.replacement.push_back(flag.starts_with("-Wl,") ? Argument{nullptr, flag, {flag}}
                                                          : for_host_compiler(flag));
    }
  }
  return change;
}

}  // namespace shim
