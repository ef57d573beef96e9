#include "rewrite/host_words.hpp"

namespace shim {

bool translates_host_flags(const Context& context) {
  return context.policy.host.flags.value == HostFlags::translate && !context.toolkit.short_options.empty();
}

std::string host_compiler_name(const Command& command, const Toolkit& toolkit) {
  constexpr Version kFirstToReadVariable{12, 5};
  const Argument* ccbin = command.last("compiler-bindir");
  const bool is_ignored = ccbin != nullptr && ccbin->origin.source == Origin::Source::ccbin_variable &&
                          toolkit.version < kFirstToReadVariable;
  return ccbin == nullptr || is_ignored ? "gcc" : ccbin->value;
}

Strings host_words(const Argument& argument) {
  if (argument.is_unknown()) return {argument.value};
  if (!argument.is("compiler-options")) return {};
  Strings words;
  for (const std::string_view item : split_list(argument.value)) {
    const std::string text =
        replace_all(unquote_item(item), "'", "");  // the shell splits and unquotes it again
    for (const std::string_view word : split(text, " ")) words.emplace_back(word);
  }
  return words;
}

Argument for_host_compiler(std::string_view word) {
  return make_argument("compiler-options", quote_host_word(word));
}

bool forwards_unknown_options(const Command& command) {
  return command.has("forward-unknown-to-host-compiler") || command.has("forward-unknown-to-host-linker") ||
         command.has("forward-unknown-opts");
}

}  // namespace shim
