// host.flags: an overlay for the math declarations of a glibc that is newer than the toolkit.

#include "command/words.hpp"
#include "cures/overlay.hpp"
#include "passes/host_flags.hpp"
#include "passes/passes.hpp"

namespace shim::passes {
namespace {

/// The flags that can lead the host compiler to another C library, each as one word.
Strings system_header_flags(const Command& command) {
  Strings flags;
  bool awaits_value = false;
  for (const Argument& argument : command.arguments) {
    if (argument.is("system-include")) {
      for (const std::string_view item : split_list(argument.value))
        flags.push_back("-isystem" + unquote_item(item));
    }
    for (const std::string& word : host_words(argument)) {
      if (std::exchange(awaits_value, false)) {
        flags.back() += word;
      } else if (word.starts_with("--sysroot") || word.starts_with("-isysroot") ||
                 word.starts_with("-isystem")) {
        flags.push_back(word == "--sysroot" ? "--sysroot=" : word);
        awaits_value = word == "--sysroot" || word == "-isysroot" || word == "-isystem";
      }
    }
  }
  return flags;
}

}  // namespace

Change overlay_glibc_math(const Command& command, const Context& context) {
  if (!translates_host_flags(context) || context.work.cuda_sources == 0) return {};
  const auto compiler = context.machine.compiler(host_compiler_name(command, context.toolkit));
  if (!compiler || compiler->family == HostCompiler::Family::other) return {};
  const Strings functions = context.machine.clashing_math(*compiler, system_header_flags(command));
  const auto root = functions.empty() ? std::nullopt : context.machine.overlay_root();
  if (!root) return {};
  cures::Overlay overlay = cures::plan_overlay(*root, {cures::glibc_math_header(functions)});
  // Not -isystem: this way it comes before every directory that could hold glibc's header.
  return {.rule = "host.flags",
          .place = context.policy.host.flags.place,
          .reason = cat("glibc declares math functions of CUDA ", context.toolkit.version, " in another way"),
          .additions = {make_argument("include-path", quote_item(overlay.directory.native()))},
          .files = std::move(overlay.files)};
}

}  // namespace shim::passes
